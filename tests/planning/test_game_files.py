"""Games from files and formulas."""

import json
from fractions import Fraction

import pytest
from support import DATA, ROOT, read_csv

from experiments.planning.game_file import read_game


@pytest.mark.parametrize("row", read_csv(DATA / "priced.csv"), ids=lambda row: row["flags"])
def test_known_values(cli, monkeypatch, row):
    monkeypatch.chdir(DATA)
    status, output, messages = cli("solve", row["game"], *row["flags"].split())
    assert (status, Fraction(output), messages) == (0, Fraction(row["value"]), "")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("9^9^9^k", "explodes"),
        ("10^400", "digits"),
        ("1/(k-3)", "divides by zero at k = 3"),
        ("5-k", "price of 6 is -1"),
        ("k^0.5", "must be whole numbers"),
        ("2k", "not a formula"),
        ("k//2", "not a formula"),
        ("__import__('os')", "not a formula"),
    ],
)
def test_a_bad_formula(cli, formula, cause):
    status, _, message = cli("solve", 3000, "--price", formula)
    assert (status, cause in message) == (2, True)


def test_a_formula_is_exact(cli):
    assert cli("solve", 2, "--price", "-(0.1 - 5) + k/2^2^0")[1] == "5.4\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "game.csv").write_bytes(text.encode(encoding))
        return tmp_path / "game.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        'label,price,weight\na,"$1,250.50",0.25\nb,3,0.75\n',
        "My builds\r\n\r\nProbability;Name;Cost (€)\r\n25 %;a;1.250,5 €\r\n75%;b;3\r\n;;\r\n",
        "LABEL\tPRICE\tWEIGHT\na\tUSD 1 250,50\t1/4\nb\t3E+00\t0,75",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_file_as_people_save_it(saved, text, encoding):
    game = read_game(saved(text, encoding))
    assert (game.labels, game.prices, game.weights) == (("a", "b"), [1250.5, 3], [0.25, 0.75])


def test_one_column_with_decimal_commas(saved):
    assert read_game(saved("price\n1,5\n2\n")).prices == [1.5, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("price\n1\n-$2", "line 3: the price '-$2' is negative"),
        ("price,weight\n1,1\n,2", "line 3: the price is empty"),
        ("price\n1\n\n2", "line 3: the price is empty"),
        ("label,price\na,1\nb,2\nTotal,3", "line 4: this is a total"),
        ("price\n5\n3\n9\n17", "line 5: this row is the sum"),
        ("label,price\na,1\na,2", "line 3: the label 'a' is also on line 2"),
        ("weight\n0\n0", "line 2: the weights are all 0"),
        ("label;price\na;1.250\nb;3", "line 2: the price '1.250' could be 1250 or 1.25"),
        ("label,price\nTotal (USD),3\na,1\nb,2", "line 2: this is a total"),
        ("price\n30 SEC\n5 MIN", "line 2: the price '30 SEC' is not a number"),
        ("price\n$1.50\n50¢", "line 3: the price '50¢' is not in $"),
        ("weight\n50%\n30\n20%", "line 3: the weight '30' is ambiguous"),
        ("label,price\na,€1.200\nb,€950", "line 2: the price '€1.200' could be 1200 or 1.2"),
        ('label,price\n"a,1\nb,2\nc",3', "line 2: a quote is not closed"),
        ("price,weight,\n1,200,3", "line 2: 3 cells under 2 columns"),
        ("label\na", "line 1: the header needs a column price or weight"),
        ("price\n" + "1\n" * 3001, "line 3002: a game has at most 3,000"),
    ],
    ids=range(17),
)
def test_a_faulty_file_gets_one_line(cli, saved, text, message):
    status, _, said = cli("solve", saved(text))
    assert (status, said.count("\n"), f"game.csv, {message}" in said) == (2, 1, True)


def test_labels_stay_text(cli, saved, tmp_path):
    label = '$\\x{$ "<b>" \x1b[2J'
    file = saved('label,price\n"{}",0.5\nb,2'.format(label.replace('"', '""')))
    assert "\x1b" not in cli("strategy", file)[1] + cli("table", file)[1]
    tree = json.loads(cli("strategy", file, "--format", "json", "--pass-fail")[1])
    assert (tree["label"], tree["price"]) == (label, "0.5")
    assert tree["lower"] == tree | {"hi": 1, "lower": None, "higher": None}
    assert '$\\\\x{$ \\"<b>\\"' in cli("strategy", file, "--format", "dot")[1]
    assert cli("strategy", file, "--plot", tmp_path / "tree.png")[0] == 0


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (("£5 box", "b"), "cp1252"),
        (("José", "Müller"), "cp1252"),
        (("Łódź węzeł mały", "Kraków węzeł duży"), "cp1250"),
        (("小型", "大型"), "gbk"),
        (("малый", "большой"), "cp1251"),
        (("小さい", "大きい"), "cp932"),
        (("작은 서버", "큰 서버"), "cp949"),
        (("חיפה", "ירושלים"), "cp1255"),
    ],
)
def test_labels_in_a_legacy_encoding(saved, labels, encoding):
    text = "label,price\n{},1\n{},2\n".format(*labels)
    game = read_game(saved(text, encoding))
    assert (game.labels, "does not say its encoding" in game.warnings[0]) == (labels, True)
    assert not read_game(saved(text)).warnings


def test_a_number_that_a_guessed_encoding_spoils_asks_for_utf_8(saved):
    assert read_game(saved("label;price\na;4,50 €\nb;9,00 €\n", "cp1252")).prices == [4.5, 9]
    assert read_game(saved("price\n£1\n£2\n", "cp1252")).prices == [1, 2]
    with pytest.raises(ValueError, match=r"line 2: .* if read as cp1250; save the file as UTF-8"):
        read_game(saved("price\n£1\n2\n", "cp1252"))


def test_a_total_is_known_in_any_encoding(cli, saved):
    file = saved("label,price\n小型,1\n大型,2\n合计,3\n", "gbk")
    assert "line 4: this is a total" in cli("solve", file)[2]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("own_headers", "--price minutes"),
        ("one_without_percent", "line 2: the weight '1' is ambiguous"),
        ("average_row", "line 5: this is a total or an average"),
        ("gbk", "line 6: this is a total"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(cli, name, cause):
    status, _, message = cli("solve", DATA / "games" / f"{name}.csv")
    assert (status, cause in message) == (2, True)


def test_prices_from_a_column_of_another_name(cli):
    game = DATA / "games" / "own_headers.csv"
    assert "probe 5 (1b64538924)" in cli("strategy", game, "--pass-fail", "--price", "minutes")[1]
    assert "neither a column of this header" in cli("solve", game, "--price", "hours")[2]


def test_dates_are_no_labels_and_accounting_zero_is_a_price(tmp_path):
    (game := tmp_path / "game.csv").write_text("Date,Commit,Fee\n1 May,a,$3\n1 May,b, $-  \n")
    file = read_game(game, "Fee")
    assert (file.labels, file.prices) == (("a", "b"), [3, 0])


@pytest.mark.parametrize("sign", ["£", "€", "¥"])
def test_a_currency_sign_in_a_code_page_does_not_decide_whether_prices_are_read(tmp_path, sign):
    clean = ROOT / "docs" / "clusters.csv"
    text = clean.read_text(encoding="utf-8").replace("$", sign).replace("\n", "\r\n")
    (saved := tmp_path / "excel.csv").write_bytes(text.encode("cp1252"))
    assert read_game(saved).prices == read_game(clean).prices
