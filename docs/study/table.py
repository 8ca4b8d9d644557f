def cost(n, skipped):
    """The textbook table. It never guesses in that share of a range, at its low end."""
    table = [[0] * (n + 2) for _ in range(n + 2)]
    for lo in range(n - 1, 0, -1):
        for hi in range(lo + 1, n + 1):
            guesses = range(lo + int((hi - lo) * skipped), hi)
            table[lo][hi] = min(k + max(table[lo][k - 1], table[k + 1][hi]) for k in guesses)
    return table[1][n]
