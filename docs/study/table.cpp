#include <algorithm>
#include <climits>
#include <vector>

int getMoneyAmount(int n) {
    std::vector<std::vector<int>> table(n + 2, std::vector<int>(n + 2));
    for (int lo = n - 1; lo > 0; lo--)
        for (int hi = lo + 1; hi <= n; hi++) {
            int best = INT_MAX;
            for (int k = lo; k < hi; k++)
                best = std::min(best, k + std::max(table[lo][k - 1], table[k + 1][hi]));
            table[lo][hi] = best;
        }
    return table[1][n];
}
