class Solution {
    public int getMoneyAmount(int n) {
        int[][] t = new int[n + 2][n + 2];
        for (int i = n - 1; i >= 1; i--)
            for (int j = i + 1; j <= n; j++) {
                t[i][j] = 1 << 30;
                for (int k = i; k < j; k++)
                    t[i][j] = Math.min(t[i][j], k + Math.max(t[i][k - 1], t[k + 1][j]));
            }
        return t[1][n];
    }
}
