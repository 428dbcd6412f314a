/* ferry.hpp on "cpu". It is one file because compiling the header is most of its cost. */
#include "check.hpp"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <limits>
#include <sstream>

/* `using fy::NAME` for each function that the C headers declare. */
namespace complete {
#include "names.inc"
}

using fy::Dims;
using fy::Tensor;

static_assert(std::is_assignable_v<Tensor &, double> && !std::is_assignable_v<Tensor, Tensor>);
static_assert(!std::is_constructible_v<bool, Tensor> && !std::is_constructible_v<Tensor, fy_dtype>);
static_assert(std::is_nothrow_copy_constructible_v<Tensor>);
static_assert(fy::dtype_for<int8_t>() == FY_I8 && fy::dtype_for<uint16_t>() == FY_U16 &&
              fy::dtype_for<int>() == FY_I32 && fy::dtype_for<unsigned long long>() == FY_U64);

static Tensor table() {
    return fy::tensor<double>({1, 2, 3, 4, 5, 6}, {3, 2});
}

static void runs_the_first_example() {
    fy::Device device("cuda:0,mps,cpu");
    fy::Tensor x = fy::tensor(std::vector<float>{1, 2, 3, 4, 5, 6}, {3, 2}, device);
    fy::Tensor y = fy::tanh(2 * x + 1);
    x.view("0").assign(x.view("2") * 0.5);
    std::vector<float> sums = fy::sum(y, {0}).to_vector<float>();
    CHECK(sums.size() == 2);
    CHECK(std::abs(sums[0] - (std::tanh(3.0) + std::tanh(7.0) + std::tanh(11.0))) < 1e-6);
    CHECK(fy::matmul(fy::transpose(x), x).view("0, 0").item<float>() == 40.25);
    CHECK(x.device() == device && x.dtype() == FY_F32 && x.shape() == Dims{3, 2});
}

static void has_operators() {
    Tensor a = fy::tensor<int>({-7, 2, 3});
    CHECK(holds(a + 1, {-6, 3, 4}) && holds(1 - a, {8, -1, -2}) && holds(a * a, {49, 4, 9}));
    CHECK(holds(a / 2, {-3.5, 1, 1.5}) && holds(a % 3, {2, 2, 0}) && holds(-+a, {7, -2, -3}));
    CHECK(holds(a & 6, {0, 2, 2}) && holds(a | 1, {-7, 3, 3}) && holds(a ^ 1, {-8, 3, 2}));
    CHECK(holds(a << 1, {-14, 4, 6}) && holds(a >> 1, {-4, 1, 1}) && holds(~a, {6, -3, -4}));
    CHECK(holds(a == 2, {0, 1, 0}) && holds(2 != a, {1, 0, 1}) && holds(!(a < 2), {0, 1, 1}));
    CHECK(holds(a <= 2, {1, 1, 0}) && holds(a > 2, {0, 0, 1}) && holds(a >= 2, {0, 1, 1}));

    Tensor copy = a, before = a + 0;
    CHECK(holds((((a += 8) -= 2) *= 3) %= 16, {13, 8, 11}));
    CHECK(holds(((((a &= 12) |= 1) ^= 3) <<= 2) >>= 1, {28, 20, 20}));
    a.view("1:") += a.view(":-1");
    CHECK(holds(copy, {28, 48, 40}) && holds(before, {-7, 2, 3}) && copy.get() == a.get());
    CHECK(holds(table().view("0") /= 4, {0.25, 0.5}));
    CHECK_FAILS(FY_ERR_TYPE, "/=: a result of type f32 cannot be stored in i32", a /= 2);
    CHECK(holds(a, {28, 48, 40}));
    Tensor total = 0;
    CHECK_FAILS(FY_ERR_ARGUMENT, "a weak scalar cannot be written", total += table());
}

static void keeps_scalars_weak() {
    Tensor bytes = fy::tensor<uint8_t>({1, 200});
    CHECK((int64_t{2} * bytes + size_t{1}).dtype() == FY_U8);
    CHECK((0.5 * bytes.astype(FY_F16)).dtype() == FY_F16);
    CHECK(((bytes > 1) & true).to_vector<bool>() == std::vector<bool>{false, true});
    CHECK(holds(fy::clip(bytes, 5, 100), {5, 100}));
    CHECK_FAILS(FY_ERR_OVERFLOW, "300", bytes + 300);
    uint64_t most = std::numeric_limits<uint64_t>::max();
    CHECK((fy::tensor<uint64_t>({0}) + most).item<uint64_t>() == most);
    CHECK((fy::tensor({1.0}) * 1e-300).item<double>() == 1e-300);
    CHECK(Tensor(0.1).item<double>() == 0.1);
    using Complex = std::complex<float>;
    CHECK((fy::tensor({2.0F}) * std::complex<double>(0, 1)).item<Complex>() == Complex(0, 2));
}

static void takes_lists_and_text() {
    Tensor x = table();
    std::vector<size_t> shape{2, 3};
    CHECK(x.reshape(shape).shape() == Dims{shape[0], 3} && x.reshape(-1).ndim() == 1);
    CHECK(std::vector<int64_t>(fy::strides(x)) == std::vector<int64_t>{2, 1});
    CHECK(x.reshape({1, 1, 6}).shape()[-1] == 6 && x.shape()[-2] == 3 &&
          x.shape()[shape[0] - 1] == 2);
    CHECK_FAILS(FY_ERR_INDEX, "index 2 is outside a list of 2", x.shape()[2]);
    CHECK_FAILS(FY_ERR_INDEX, "index -3", x.shape()[-3] = 1);
    CHECK(holds(fy::sum(x), {21}) && fy::sum(x, {}).shape() == x.shape());
    CHECK(fy::max(x, 1, true).shape() == Dims{3, 1} && holds(fy::std(x.view("0")), {0.5}));
    CHECK(holds(fy::concat({x.view("2"), x.view("0")}), {5, 6, 1, 2}));
    CHECK(holds(fy::element(x, {shape[0], 1}), {6}) && holds(fy::quantile(x, {0, 1}), {1, 6}));
    CHECK(holds(x.view(std::string_view("1, 1").substr(0, 1)), {3, 4}));
    CHECK(fy::tensor(std::vector<float>{}, {0}).to_vector<float>().empty());
    CHECK(holds(fy::tensor(std::vector<bool>{true, false}, "cpu"), {1, 0}));
    CHECK(fy::tensor<int>({7}, {}).ndim() == 0);

    std::ostringstream stream;
    stream << fy::tensor({1, 2}) << '!';
    CHECK(stream.str() == "[1 2]!");
    std::string text = fy::format(fy::arange_int("cpu", FY_I32, 0, 1000));
    CHECK(text.size() > 4000 && text.substr(text.size() - 4) == "999]");
    CHECK(fy::backend_name(0) == "host" && !fy::backend_name(100));
}

static void returns_several_results() {
    Tensor x = table();
    auto [values, indices] = fy::top_k(x.reshape(6), 2);
    CHECK(holds(values, {6, 5}) && holds(indices, {5, 4}));
    CHECK(holds(fy::histogram(x, 2, {0, 4}).counts, {1, 3}));
    CHECK(holds(fy::histogram(x, 2).edges, {1, 3.5, 6}));
    std::vector<Tensor> columns = fy::unstack(x, 1);
    CHECK(columns.size() == 2 && holds(columns[1], {2, 4, 6}));
    CHECK(fy::meshgrid(columns)[0].shape() == Dims{3, 3});
    CHECK(fy::einsum_path({x, x, x}, "ij,kj,kl").size() == 2);
    CHECK(fy::iinfo(FY_I8).min == -128 && fy::device_info("cpu").backend == "host");
    CHECK(fy::tuning_info("cpu", 0).candidates.at(0) == fy::tuning_info("cpu", 0).usual);
    std::optional<fy_known> three = fy::known_at(x, {1, 0});
    auto nine = three ? fy::known_apply(fy::known_operation("mul"), *three, three) : std::nullopt;
    CHECK(nine && holds(fy::from_known(*nine), {9}) && fy::known_operation("absent") == -1);
}

static void passes_options() {
    Tensor x = fy::tensor<float>({1, 2, 3, 4}, {1, 4}), filter = fy::ones("cpu", FY_F32, {1, 1, 2});
    CHECK(holds(fy::conv1d(x, filter), {3, 5, 7}));
    fy::ConvOptions options;
    options.bias = fy::tensor({10.0F});
    options.stride = 2;
    CHECK(holds(fy::conv1d(x, filter, options), {13, 17}));
    options.bias = Tensor();
    CHECK_FAILS(FY_ERR_ARGUMENT, "empty", fy::conv1d(x, filter, options));
    CHECK(holds(fy::isclose(x, 2, {0, 1.0}), {1, 1, 1, 0}));

    fy::Generator generator = fy::generator_new(7);
    fy::GeneratorState state = fy::generator_get_state(generator);
    Tensor first = fy::random_normal(generator, "cpu", FY_F32, 4);
    fy::generator_set_state(generator, state);
    CHECK(fy::all(first == fy::random_normal(generator, "cpu", FY_F32, 4)).item<bool>());
    CHECK(state.seed == 7);
}

static void checks_the_lengths_of_lists() {
    Tensor x = fy::tensor<float>({1, 0, 0, 1}, {2, 2});
    fy::LabelOptions options;
    CHECK(holds(fy::label(x, 2, options).count, {2}));
    options.structure = std::vector<bool>(9, true);
    CHECK(holds(fy::label(x, 2, options).labels, {1, 0, 0, 1}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "options.structure is 9, not 3", fy::label(x, 1, options));
    CHECK(holds(fy::separable_filter(x, 3, {1, 2, 4}), {3, 1, 4, 6}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "weights is 3, not 6", fy::separable_filter(x, {3, 3}, {1, 2, 4}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "NULL", fy::separable_filter(x, 3, {}));
    CHECK(holds(fy::maximum_filter(x, {3, {1, 0, 0}}), {1, 1, 0, 0}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "members is 2, not 4", fy::median_filter(x, {{2, 2}, {1, 1}}));
    fy::SplineOptions shifted;
    shifted.origin = {1};
    CHECK(holds(fy::warp_affine(x, {1, 0}, 2, 0, shifted), {1, 1, 0, 0}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "matrix is 2, not 6", fy::warp_affine(x, {1, 0}, {2, 2}, 0));
}

static void saves_files() {
    const std::string path = "members.safetensors";
    fy::SaveOptions options;
    options.metadata = {{"made by", "a test"}};
    fy::save_members(path, {{"x", table()}, {"y", fy::tensor({8})}}, options);
    fy::File file = fy::file_open(path);
    CHECK(fy::file_info(file).member_count == 2 &&
          fy::file_info(file).metadata == options.metadata);
    CHECK(fy::file_member_info(file, 0).unsupported.empty());
    CHECK(holds(fy::file_read(file, "cpu", "y"), {8}));
    CHECK(fy::file_metadata(file, "made by").text == "a test");
    CHECK(holds(fy::file_read(fy::file_map(path), "cpu", "y"), {8}));
    fy::file_close(file);
    CHECK(std::remove(path.c_str()) == 0);
    int cause = 0;
    try {
        fy::load("cpu", path);
    } catch (const fy::Error &error) {
        cause = error.error_number();
    }
    CHECK(cause == ENOENT);
}

static void throws_errors() {
    Tensor x = table();
    CHECK_FAILS(FY_ERR_SHAPE, "matmul", fy::matmul(x, x));
    CHECK_FAILS(FY_ERR_ARGUMENT, "empty", fy::concat({x, Tensor()}));
    CHECK(x.size() == 6 && !fy::is_recording()); /* an old error fails no later call */
    CHECK_FAILS(FY_ERR_INDEX, "axis 2", x.dim(2));
    CHECK_FAILS(FY_ERR_SHAPE, "assign", x.view("0").assign(x));
    CHECK_FAILS(FY_ERR_NUMERIC, "singular", fy::inv(fy::zeros("cpu", FY_F32, {2, 2})));
    CHECK_FAILS(FY_ERR_DEVICE, "cuda:99", fy::Device("cuda:99").name());
    CHECK_FAILS(FY_ERR_SHAPE, "6 elements, not one", x.item<double>());
    CHECK_FAILS(FY_ERR_SHAPE, "(2, 2)", fy::tensor<int>({1, 2, 3}, {2, 2}));
    CHECK_FAILS(FY_ERR_SHAPE, "at most 16", x.reshape(std::vector<int64_t>(17, 1)));
    CHECK_FAILS(FY_ERR_ARGUMENT, "zero byte", x.view(std::string("0\0:", 3)));
    CHECK_FAILS(FY_ERR_ARGUMENT, "NULL", x.view(static_cast<const char *>(nullptr)));
    CHECK_FAILS(FY_ERR_ARGUMENT, "range is 1, not 2", fy::histogram(x, 2, {1}));
    CHECK_FAILS(FY_ERR_SHAPE, "matmul", Tensor::adopt(fy_exp(fy_matmul(x.get(), x.get()))));
    CHECK_FAILS(FY_ERR_ARGUMENT, "mine", fy::check(fy::error_set(FY_ERR_ARGUMENT, "mine")));
}

static void outlives_scopes() {
    Tensor made, adopted, shared, part, number;
    fy::Csr matrix;
    fy_tensor *scoped = nullptr;
    {
        fy::Scope scope;
        made = table();
        scoped = fy_mul(made.get(), fy_int(2));
        adopted = Tensor::adopt(fy_add(scoped, scoped));
        shared = Tensor::share(scoped);
        part = fy::modf(made / 4).fraction;
        number = 1e300;
        matrix = fy::csr_from_dense(made);
    }
    CHECK(is_freed(scoped) && holds(fy::sum(made + adopted + shared), {7 * 21}));
    CHECK(holds(part.view("2"), {0.25, 0.5}) && holds(made.view("0, 0") * number, {1e300}));
    CHECK(fy::csr_count(matrix) == 6);
    fy_scope scope = fy::scope_begin();
    fy::scope_end(scope);
    CHECK_FAILS(FY_ERR_ARGUMENT, "not open", fy::scope_end(scope));
}

static void frees_every_kind_of_handle() {
    std::vector<void *> handles;
    auto make_and_throw = [&] {
        Tensor x = table(), number = 1e300;
        fy::HostMemory memory = fy::host_allocate("cpu", 48);
        fy::Transfer transfer = fy::read_async(x, memory.get(), 48);
        fy::Sparse spikes = fy::sparse_from_dense(x, 3);
        fy::Csr matrix = fy::csr_from_dense(x);
        fy::Generator generator = fy::generator_new(1);
        fy::Kernel kernel = fy::reduction_kernel("T *x", {"T", "x[i]", "a + b", "0"}, "total");
        auto [pin, native] = fy::pin_memory(x);
        fy::Timer timer = fy::timer_start("cpu");
        fy::Recording recording = fy::record_begin("cpu");
        handles = {x.get(),         number.get(), transfer.get(), spikes.get(), matrix.get(),
                   generator.get(), kernel.get(), pin.get(),      timer.get(),  recording.get()};
        for (void *handle : handles)
            CHECK(!is_freed(handle));
        CHECK(static_cast<double *>(native.memory)[5] == 6);
        throw Surprise{1};
    };
    CHECK_SURPRISE(1, make_and_throw());
    for (void *handle : handles)
        CHECK(is_freed(handle));
    CHECK(!fy::is_recording());

    Tensor x = table();
    CHECK_FAILS(FY_ERR_ARGUMENT, "still has 1 tensors", fy::shutdown());
}

static void replays() {
    Tensor x = fy::tensor({1, 2});
    fy::Recording step = fy::record_begin(x.device());
    x += x * 2 + 1;
    fy::record_end(step);
    fy::replay(step, 2);
    CHECK(holds(x, {13, 22}));
}

static void runs_tasks() {
    std::vector<fy::Device> devices{"cpu", "cpu", "cpu"};
    auto throw_after_0 = [](size_t index) {
        fy::DeviceScope current("cpu");
        fy::set_interrupt_check([] { return false; });
        if (index > 0)
            throw Surprise{index};
    };
    CHECK_SURPRISE(1, fy::parallel_run(devices, throw_after_0));

    fy::ParallelMapOptions options;
    options.parameters = {10};
    options.combiners = {FY_COMBINE_CONCAT, FY_COMBINE_SUM};
    fy::ParallelFunction scale = [](size_t, const std::vector<Tensor> &inputs) {
        return std::vector<Tensor>{inputs[0] * inputs[1], fy::sum(inputs[0])};
    };
    std::vector<Tensor> results = fy::parallel_map(devices, scale, {table()}, 2, options);
    CHECK(holds(results[0], {10, 20, 30, 40, 50, 60}) && holds(results[1], {21}));
    CHECK_FAILS(FY_ERR_ARGUMENT, "combiners",
                fy::parallel_map(devices, scale, {table()}, 1, options));
    CHECK_FAILS(FY_ERR_ARGUMENT, "gave 2 results",
                fy::parallel_map(devices, scale, {table(), table()}));
    CHECK(fy::parallel_split(table(), 0, devices, {{2, 0, 1}})[0].dim(0) == 2);
    CHECK_FAILS(FY_ERR_ARGUMENT, "shares", fy::parallel_split(table(), 0, devices, {{2, 1}}));
}

static void contains_callbacks() {
    auto messages = std::make_shared<int>(0);
    fy::set_log_callback(FY_LOG_DEBUG, [messages](fy_log_level, std::string_view) {
        ++*messages;
        throw Surprise{0};
    });
    CHECK_FAILS(FY_ERR_ARGUMENT, "level", fy::set_log_callback({}, [](auto, auto) {}));
    int notices = 0;
    fy::set_delay_notice([&] { throw Surprise{size_t(++notices)}; });
    Tensor large = fy::arange("cpu", FY_F64, 0, 100000);
    CHECK(holds(fy::max(large * 2), {199998}) && *messages > 0 && notices > 0);
    fy::set_delay_notice(nullptr);
    fy::set_log_callback(FY_LOG_DEBUG, nullptr);
    CHECK(messages.use_count() == 1);

    fy::set_interrupt_check([]() -> bool { throw Surprise{2}; });
    CHECK_SURPRISE(2, fy::eval({large + 1}));
    auto work_until_stopped = [&](size_t) {
        for (;;)
            fy::eval({large + 1});
    };
    CHECK_SURPRISE(2, fy::parallel_run({"cpu", "cpu"}, work_until_stopped));
    fy::set_interrupt_check([] { return true; });
    CHECK_FAILS(FY_ERR_INTERRUPTED, "", fy::eval({large + 1}));
    fy::set_interrupt_check(nullptr);
    CHECK(holds(fy::min(large + 1), {1}));
}

static void solves_by_steps() {
    Tensor diagonal = fy::tensor<double>({2, 4}), b = fy::tensor<double>({6, 20});
    fy::Operator a = fy::csr_from_diagonals({diagonal}, {0}, {2, 2});
    fy::IterativeOptions options;
    options.preconditioner = [&](const Tensor &v) { return v / diagonal; };
    auto [x, report] = fy::cg(a, b, options);
    CHECK(holds(x, {3, 5}) && report.converged && report.steps == 1);
    CHECK(holds(fy::round(fy::gmres(fy::eye("cpu", FY_F64, 2, 2) * 2, b).x), {3, 10}));
    CHECK_SURPRISE(3, fy::gmres([](const Tensor &) -> Tensor { throw Surprise{3}; }, b));
    options.monitor = [](const Tensor &so_far, double) { throw Surprise{so_far.shape().size()}; };
    CHECK_SURPRISE(1, fy::cg(a, b, options));
}

static void wraps_memory() {
    float data[] = {1, 2, 3, 4};
    int releases = 0;
    fy::WrapOptions options;
    options.strides = {1, 2};
    options.release = [&] { throw Surprise{size_t(++releases)}; };
    CHECK_FAILS(FY_ERR_ARGUMENT, "strides", fy::wrap_host(FY_F32, {4}, data, options));
    CHECK_FAILS(FY_ERR_ARGUMENT, "NULL", fy::wrap_host(FY_F32, {2, 2}, nullptr, options));
    Tensor x = fy::wrap_host(FY_F32, {2, 2}, data, options);
    DLManagedTensorVersioned *exported = fy::to_dlpack(x);
    fy::from_dlpack(&exported).view("0") *= 10;
    CHECK(data[2] == 30 && releases == 0);
    fy::free(x);
    CHECK(releases == 1 && !x.has_value());
}

/* fy::shutdown fails while a tensor, a pin, a timer, a recording or host memory is left. */
static int run(const char *name, void (*test)()) {
    try {
        test();
        fy::shutdown();
        return 0;
    } catch (const std::exception &error) {
        std::printf("%s: %s\n", name, error.what());
    } catch (const Surprise &) {
        std::printf("%s: an exception of a callback came out\n", name);
    }
    return 1;
}

#define RUN(test) run(#test, test)

int main() {
    fy_set_force_cpu(true);
    int failures = RUN(runs_the_first_example);
    failures += RUN(has_operators);
    failures += RUN(keeps_scalars_weak);
    failures += RUN(takes_lists_and_text);
    failures += RUN(returns_several_results);
    failures += RUN(passes_options);
    failures += RUN(checks_the_lengths_of_lists);
    failures += RUN(saves_files);
    failures += RUN(throws_errors);
    failures += RUN(outlives_scopes);
    failures += RUN(frees_every_kind_of_handle);
    failures += RUN(replays);
    failures += RUN(runs_tasks);
    failures += RUN(contains_callbacks);
    failures += RUN(solves_by_steps);
    failures += RUN(wraps_memory);
    return failures != 0;
}
