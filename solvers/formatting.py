"""Format counts and amounts of money for messages."""

from fractions import Fraction


def format_count(number: int) -> str:
    """Format a whole number as 5,000, or as 10^18 if it is a power of ten from a million up."""
    zeros = len(str(number)) - 1
    return f"10^{zeros}" if zeros >= 6 and number == 10**zeros else f"{number:,}"


def format_exact(amount: int | Fraction) -> str:
    """Write an amount exactly: as 12.5 if it has such a decimal form, or else as 38/3.

    `fractions.Fraction` reads both.
    """
    places = amount.denominator.bit_length()  # enough for any number of twos and fives
    if 10**places % amount.denominator:
        return str(amount)
    whole, rest = divmod(int(amount * 10**places), 10**places)
    return f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")


def format_amount(amount: int | Fraction) -> str:
    """Write an amount as people write money: 12.5, or "about 12.667" if no short form is exact."""
    exact = format_exact(amount)
    if "/" not in exact and len(exact.partition(".")[2]) <= 6:
        return exact
    places = 3 + (len(str(int(1 / amount))) if amount < 1 else 0)
    return f"about {format_exact(round(Fraction(amount), places))}"
