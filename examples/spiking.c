/* A spiking network on binary sparse tensors. An event camera sees a ring cross a noisy field. The
 * first layer keeps the events that have neighbours, the second has a channel for each direction of
 * an edge, and the third pools. The picture has a row for each layer and a column for each frame.
 *
 *     spiking [DEVICE [FILE.png]] */
#include "picture.h"

#include <math.h>
#include <stdio.h>

enum {
    FRAMES = 6,
    SIDE = 96,
    RING_EVENTS = 500, /* in a frame */
    NOISE_EVENTS = 200,
    DIRECTIONS = 4,
    TAPS = 7,
    ZOOM = 2,
    LAYERS = 4 /* with the events */
};

static const double pi = 3.14159265358979323846;

/* Of shape (frames, 1, side, side). They are drawn on "cpu", so every device gets the same. */
static fy_sparse *events(fy_device *device) {
    fy_device *cpu = fy_device_get("cpu");
    fy_generator *random = fy_scope_adopt(fy_generator_new(2024));
    fy_dims each = FY_DIMS(FRAMES, RING_EVENTS);
    fy_tensor *frame = fy_view(fy_arange_int(cpu, FY_I64, 0, FRAMES, 1), ":, None");
    fy_tensor *angle = fy_mul(fy_random_uniform(random, cpu, FY_F32, each), fy_float(2 * pi));
    fy_tensor *radius = fy_add(fy_random_uniform(random, cpu, FY_F32, each), fy_float(27));
    fy_tensor *centre = fy_add(fy_mul(frame, fy_int(6)), fy_int(33));
    fy_tensor *x = fy_astype(fy_add(fy_mul(radius, fy_cos(angle)), centre), FY_I64);
    fy_tensor *y = fy_astype(fy_add(fy_mul(radius, fy_sin(angle)), centre), FY_I64);
    int64_t pixels = (int64_t)SIDE * SIDE;
    fy_tensor *ring = fy_add(fy_mul(y, fy_int(SIDE)), x);
    fy_tensor *noise =
        fy_random_integers(random, cpu, FY_I64, FY_DIMS(FRAMES, NOISE_EVENTS), 0, pixels);
    fy_tensor *all = fy_add(fy_concat(FY_LIST(ring, noise), 1), fy_mul(frame, fy_int(pixels)));
    return fy_sparse_to(
        fy_sparse_from_positions(fy_reshape(all, FY_DIMS(-1)), FY_DIMS(FRAMES, 1, SIDE, SIDE)),
        device);
}

/* Each is excited along a line through its middle, and inhibited far from that line. */
static fy_tensor *edge_filters(fy_device *device) {
    float weights[DIRECTIONS][TAPS][TAPS];
    const int middle = TAPS / 2;
    for (int d = 0; d < DIRECTIONS; d++)
        for (int y = 0; y < TAPS; y++)
            for (int x = 0; x < TAPS; x++) {
                double angle = pi * d / DIRECTIONS;
                double distance = fabs((y - middle) * cos(angle) - (x - middle) * sin(angle));
                weights[d][y][x] = distance < 1.2 ? 1.0f : -1.0f;
            }
    return fy_from_host(device, FY_F32, FY_DIMS(DIRECTIONS, 1, TAPS, TAPS), weights);
}

/* The frames side by side, in white or in a colour for each direction. */
static fy_tensor *draw(const fy_sparse *spikes) {
    static const uint8_t palette[1 + DIRECTIONS][3] = {
        {255, 255, 255}, {255, 80, 60}, {240, 210, 40}, {60, 220, 110}, {80, 140, 255}};
    fy_tensor *ones = fy_sparse_dense(spikes);
    if (!ones)
        return NULL;
    int64_t channels = fy_dim(ones, 1);
    fy_tensor *colours =
        fy_from_host(fy_device_of(ones), FY_U8, FY_DIMS(channels, 1, 1, 3), palette[channels > 1]);
    fy_tensor *frames = fy_max(fy_mul(fy_view(ones, "..., None"), colours), FY_DIMS(1), false);
    fy_tensor *zoom = fy_int((int64_t)ZOOM * SIDE / fy_dim(ones, 2));
    frames = fy_repeat(fy_repeat(frames, zoom, 1), zoom, 2);
    frames = fy_pad_constant(frames, FY_DIMS(0, 1, 1, 0), FY_DIMS(0, 1, 1, 0), fy_int(90));
    return fy_reshape(fy_moveaxis(frames, FY_DIMS(0), FY_DIMS(1)), FY_DIMS(ZOOM * SIDE + 2, -1, 3));
}

int main(int argc, char **argv) {
    fy_device *device = argc > 1 ? fy_device_get(argv[1]) : fy_device_current();
    const char *path = argc > 2 ? argv[2] : "spiking.png";
    const char *names[LAYERS] = {"events", "neighbours", "edges", "pooled"};
    const fy_conv_options same = {sizeof same, .same_padding = true};
    fy_scope scope = fy_scope_begin();

    fy_sparse *layers[LAYERS] = {events(device)};
    fy_tensor *neighbours = fy_ones(device, FY_F32, FY_DIMS(1, 1, 3, 3));
    layers[1] = fy_sparse_conv2d_above(layers[0], neighbours, fy_float(2.5), &same);
    layers[2] = fy_sparse_conv2d_above(layers[1], edge_filters(device), fy_float(8.5), &same);
    layers[3] = fy_sparse_max_pool2d(layers[2], FY_DIMS(4), NULL);

    fy_tensor *rows[LAYERS];
    for (int i = 0; i < LAYERS; i++)
        rows[i] = draw(layers[i]);
    fy_tensor *picture = fy_concat(LAYERS, rows, 0);
    if (!picture)
        fprintf(stderr, "spiking: %s\n", fy_error_message());
    bool done = picture && save_picture(path, picture);
    for (int i = 0; done && i < LAYERS; i++)
        printf("%-10s %5lld spikes, %4.1f%% of its neurons\n", names[i],
               (long long)fy_sparse_count(layers[i]), 100 * fy_sparse_density(layers[i]));
    if (done)
        printf("Drew %s on %s\n", path, fy_device_name(device));
    fy_scope_end(scope, NULL);
    return done ? 0 : 1;
}
