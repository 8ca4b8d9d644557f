function getMoneyAmount(n) {
  const t = Array.from({ length: n + 2 }, () => new Array(n + 2).fill(0));
  for (let i = n - 1; i >= 1; i--)
    for (let j = i + 1; j <= n; j++) {
      t[i][j] = 1 << 29;
      for (let k = i; k < j; k++) t[i][j] = Math.min(t[i][j], k + Math.max(t[i][k - 1], t[k + 1][j]));
    }
  return t[1][n];
}
