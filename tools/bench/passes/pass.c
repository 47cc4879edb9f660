// Times the C export, or compiled as C++, the C++ one. See programs.py.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef __cplusplus
#include "model.hpp"
typedef struct { std::array<double, WIDTH> x; double y; } Row;
static Model model;
static void start(void) { model = Model(); }
static double loss(const Row *row) { model.step(row->x, row->y); return model.label() != row->y; }
#else
#include "model.h"
typedef struct { double x[WIDTH]; double y; } Row;
static model_state model;
static void start(void) { model_init(&model); }
static double loss(const Row *row) {
    model_step(&model, row->x, row->y);
#if CLASSES
    return model.label != row->y;
#else
    // There is no response to the first row.
    const double miss = model.response - row->y;
    return miss == miss ? miss * miss : 0;
#endif
}
#endif

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void) {
    FILE *file = fopen("stream.bin", "rb");
    fseek(file, 0, SEEK_END);
    size_t count = ftell(file) / sizeof(Row);
    Row *rows = (Row *)malloc(count * sizeof(Row));
    rewind(file);
    count = fread(rows, sizeof(Row), count, file);
    while (getchar() != EOF) {
        start();
        double total = 0;
        const long long begun = nanoseconds();
        for (size_t i = 0; i < count; i++) {
            total += loss(&rows[i]);
        }
        printf("%lld %.17g\n", nanoseconds() - begun, total);
        fflush(stdout);
    }
    return 0;
}
