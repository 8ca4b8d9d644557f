/* The driver for C and C++, compiled after the solution. Its protocol is in driver_host.py.
   It takes over before main starts, or once main has set things up, so main need not be renamed. */

#undef int /* as in `#define int long long` */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#if __has_include(<execinfo.h>)
#include <execinfo.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef _WIN32
#define GUESSBENCH_NULL "NUL"
#else
#define GUESSBENCH_NULL "/dev/null"
#endif

#define GUESSBENCH_BROKEN_OFF 113

#ifdef __cplusplus
#define GUESSBENCH_C extern "C"
/* Construct an object, passing n only if it has no default constructor. */
template <class T> auto guessbench_new(int, int) -> decltype(new T()) { return new T(); }
template <class T> T *guessbench_new(int n, long) { return new T(n); }
#else
#define GUESSBENCH_C extern
#endif
#ifdef __clang__
#define GUESSBENCH_UNCOUNTED __attribute__((no_sanitize("coverage")))
#else
#define GUESSBENCH_UNCOUNTED __attribute__((no_sanitize_coverage))
#endif

/* Each thread counts its steps in a cache line of its own, so that none is lost in a race. */
#define GUESSBENCH_COUNTERS 512
static volatile unsigned long long guessbench_counters[GUESSBENCH_COUNTERS][16];
static unsigned guessbench_threads;
static __thread volatile unsigned long long *guessbench_counter;
static unsigned long long guessbench_most_steps;
static FILE *guessbench_requests, *guessbench_replies;
static volatile int guessbench_n; /* read anew for each call, so that none is optimised away */
static int guessbench_loops;

#define GUESSBENCH_HOOK GUESSBENCH_UNCOUNTED __attribute__((no_sanitize("address", "undefined")))
#define GUESSBENCH_COUNT(steps)                                                                  \
    if (!guessbench_counter)                                                                     \
        guessbench_counter = guessbench_counters[__sync_fetch_and_add(&guessbench_threads, 1) % GUESSBENCH_COUNTERS]; \
    *guessbench_counter = *guessbench_counter + (steps)

/* Return the steps of all threads since the last time that this was called. */
GUESSBENCH_HOOK static unsigned long long guessbench_take_steps(void) {
    unsigned long long steps = 0;
    for (unsigned thread = 0; thread < guessbench_threads && thread < GUESSBENCH_COUNTERS; thread++) {
        steps += guessbench_counters[thread][0];
        guessbench_counters[thread][0] = 0;
    }
    return steps;
}

/* The compiler calls this in every basic block. */
GUESSBENCH_C GUESSBENCH_HOOK void __sanitizer_cov_trace_pc(void) {
    GUESSBENCH_COUNT(1);
    if (*guessbench_counter > guessbench_most_steps && guessbench_most_steps) _Exit(GUESSBENCH_BROKEN_OFF);
}

/* The C library is not built with that hook, so the linker sends its loops over memory here. */
#ifdef GUESSBENCH_WRAPS
#define GUESSBENCH_WRAP(name, Second)                                                \
    GUESSBENCH_C void *__real_##name(void *, Second, size_t);                        \
    GUESSBENCH_C GUESSBENCH_UNCOUNTED void *__wrap_##name(void *to, Second from, size_t size) { \
        GUESSBENCH_COUNT(size / 16);                                                 \
        return __real_##name(to, from, size);                                        \
    }
GUESSBENCH_WRAP(memcpy, const void *)
GUESSBENCH_WRAP(memmove, const void *)
GUESSBENCH_WRAP(memset, int)
#if __clang__
#if __has_feature(address_sanitizer) /* which renames these three functions */
GUESSBENCH_WRAP(__asan_memcpy, const void *)
GUESSBENCH_WRAP(__asan_memmove, const void *)
GUESSBENCH_WRAP(__asan_memset, int)
#endif
#endif
#endif

/* Print the stack, from which the line of the crash is found. */
static void guessbench_on_crash(int number) {
#if __has_include(<execinfo.h>)
    void *frames[40];
    backtrace_symbols_fd(frames, backtrace(frames, 40), 2);
#endif
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((constructor(101))) static void guessbench_watch_for_crashes(void) {
    int crashes[] = {SIGABRT, SIGFPE, SIGILL, SIGSEGV};
    for (int i = 0; i < 4; i++) signal(crashes[i], guessbench_on_crash);
#ifdef SIGTRAP
    signal(SIGTRAP, guessbench_on_crash);
#endif
}

#ifdef GUESSBENCH_FILLS
/* Fill the stack and the heap, so that memory that was never set does not hold zeros by luck.
   AddressSanitizer fills its own heap. */
__attribute__((constructor(102))) static void guessbench_fill_memory(void) {
    int fill = getenv("GUESSBENCH_FILL") ? atoi(getenv("GUESSBENCH_FILL")) : 1;
#ifdef GUESSBENCH_OTHER_FILL
    fill = fill == 1 ? 190 : 1;
#endif
#ifdef M_PERTURB
    mallopt(M_PERTURB, fill ^ 0xFF);
#endif
    char stack[1 << 19], *volatile place = stack;
    __builtin_memset(place, fill, sizeof stack);
    guessbench_take_steps();
}
#endif

#ifndef GUESSBENCH_CALL /* a program that reads n */
__attribute__((constructor(103))) static void guessbench_limit_steps(void) {
    const char *most = getenv("GUESSBENCH_MOST_STEPS");
    guessbench_most_steps = most ? strtoull(most, NULL, 10) : 0;
}

__attribute__((destructor)) static void guessbench_end(void) {
    fprintf(stderr, "\nguessbench counted %llu 0\n", guessbench_take_steps());
}
#else

#ifdef _WIN32 /* clock_gettime needs another library, and windows.h defines many common names */
union _LARGE_INTEGER;
GUESSBENCH_C __declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER *);
GUESSBENCH_C __declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER *);
static double guessbench_counter_seconds(void) {
    long long ticks, each_second;
    QueryPerformanceCounter((union _LARGE_INTEGER *)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER *)&each_second);
    return (double)ticks / each_second;
}
#define guessbench_seconds(unused) guessbench_counter_seconds()
#else
static double guessbench_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}
#endif

/* Return the total time that this thread has waited for a core, or 0 if not on Linux. */
static double guessbench_queue_seconds(void) {
    double nanoseconds = 0;
    FILE *file = fopen("/proc/thread-self/schedstat", "r");
    if (file) {
        if (fscanf(file, "%*s %lf", &nanoseconds) != 1) nanoseconds = 0;
        fclose(file);
    }
    return nanoseconds * 1e-9;
}

static double guessbench_start, guessbench_cpu_start, guessbench_queue_start;

static int guessbench_take_request(void) {
    int n = 0, most_steps = 0;
    int has_one = fscanf(guessbench_requests, "%*s %d %d %d", &n, &guessbench_loops, &most_steps) == 3;
    guessbench_n = n;
    guessbench_queue_start = guessbench_queue_seconds();
    guessbench_cpu_start = guessbench_seconds(CLOCK_PROCESS_CPUTIME_ID);
    guessbench_start = guessbench_seconds(CLOCK_MONOTONIC);
    guessbench_take_steps();
    guessbench_most_steps = most_steps;
    return has_one;
}

/* Print the answer as an integer or a double. MinGW and the C library of Windows disagree on the
   size of a long double, so that cannot be printed. */
static void guessbench_print(long double answer) {
    long double size = answer < 0 ? -answer : answer;
    if (size < 18446744073709551616.0 && size == (unsigned long long)size)
        fprintf(guessbench_replies, "%s%llu\n", answer < 0 ? "-" : "", (unsigned long long)size);
    else fprintf(guessbench_replies, "%.17g\n", (double)answer);
}

static int guessbench_is_serving;

static void guessbench_serve(void) {
    guessbench_is_serving = 1;
    do {
        if (!GUESSBENCH_RUNS_MAIN) guessbench_take_steps(); /* so the first counts like the rest */
        int agrees = 1;
        long double answer = 0;
        for (int call = 0; call < guessbench_loops; call++) {
            int n = guessbench_n;
            long double next = GUESSBENCH_CALL(n);
            agrees &= !call || next == answer;
            answer = next;
        }
        unsigned long long steps = guessbench_take_steps();
        guessbench_most_steps = 0;
        double seconds = guessbench_seconds(CLOCK_MONOTONIC) - guessbench_start;
        double cpu_seconds = guessbench_seconds(CLOCK_PROCESS_CPUTIME_ID) - guessbench_cpu_start;
        double queued = guessbench_queue_seconds() - guessbench_queue_start;
        if (agrees) {
            fprintf(guessbench_replies, "returned %.9f %.9f %.9f %llu 0 ", seconds, cpu_seconds, queued, steps);
            guessbench_print(answer);
        } else fputs("differs\n", guessbench_replies);
        fflush(guessbench_replies);
    } while (guessbench_take_request());
    _Exit(0);
}

static void guessbench_enter(void) {
    if (!guessbench_is_serving) guessbench_serve();
}

static int guessbench_begin(void) {
    guessbench_requests = fdopen(dup(0), "r");
    guessbench_replies = fdopen(dup(1), "w");
    freopen(GUESSBENCH_NULL, "w", stdout);
#if defined(_GLIBCXX_IOSTREAM) || defined(_LIBCPP_IOSTREAM)
    std::cout.setstate(std::ios::failbit); /* or each endl would be a system call */
#endif
    if (!guessbench_take_request()) _Exit(0);
    if (GUESSBENCH_RUNS_MAIN) {
        FILE *input = fopen("guessbench.in", "w+");
        fprintf(input, "%d\n", guessbench_n);
        rewind(input);
        dup2(fileno(input), 0);
        return atexit(guessbench_serve);
    }
    freopen(GUESSBENCH_NULL, "r", stdin);
    guessbench_serve();
    return 0;
}

#ifdef __cplusplus
static int guessbench_begun = guessbench_begin(); /* after the solution's own globals */
#else
__attribute__((constructor)) static void guessbench_construct(void) { guessbench_begin(); }
#endif

#endif
