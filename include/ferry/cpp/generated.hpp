/* Written by ci/cpp.py from the C headers, which have the contracts. */
#ifndef FERRY_CPP_GENERATED_HPP
#define FERRY_CPP_GENERATED_HPP

#include <ferry/cpp/tensor.hpp>

namespace fy {

using Csr = Handle<fy_csr, fy_csr_free, fy_csr_retain>;
using File = Handle<fy_file, fy_file_close>;
using Generator = Handle<fy_generator, fy_generator_free>;
using Kernel = Handle<fy_kernel, fy_kernel_free>;
using Pin = Handle<fy_pin, fy_unpin>;
using Recording = Handle<fy_recording, fy_recording_free>;
using Sparse = Handle<fy_sparse, fy_sparse_free, fy_sparse_retain>;
using Timer = Handle<fy_timer, fy_timer_free>;
using Transfer = Handle<fy_transfer, fy_transfer_free>;

struct CacheStats {
    std::string directory{};
    uint64_t kernels{};
    uint64_t bytes{};
    uint64_t limit{};
    bool enabled{};
};
inline CacheStats from_c(const fy_cache_stats &c) {
    return {detail::text_or_empty(c.directory), c.kernels, c.bytes, c.limit, c.enabled};
}

struct Config {
    bool ignore_environment{};
    bool no_fusion{};
    bool force_cpu{};
    int thread_count{};
    fy_kernel_shape kernel_shape{};
    std::string device{};
    std::string cache_directory{};
    std::string opencl_library{};
    std::string clblast_library{};
    std::string blas_library{};
    std::string lapack_library{};
    std::string sleef_library{};
    std::string cuda_library{};
    std::string nvrtc_library{};
    std::string cublas_library{};
    std::string cufft_library{};
    std::string zlib_library{};
    std::string jansson_library{};
    std::string trace_file{};
    uint64_t cache_limit{};
    bool no_cache{};
    bool deterministic{};
    std::string package_path{};
    fy_compile_mode compile{};
    std::string cusolver_library{};
    std::string cudnn_library{};
};
inline fy_config to_c(const Config &from) {
    auto c = detail::sized<fy_config>();
    c.ignore_environment = from.ignore_environment;
    c.no_fusion = from.no_fusion;
    c.force_cpu = from.force_cpu;
    c.thread_count = from.thread_count;
    c.kernel_shape = from.kernel_shape;
    c.device = detail::text_or_null(from.device);
    c.cache_directory = detail::text_or_null(from.cache_directory);
    c.opencl_library = detail::text_or_null(from.opencl_library);
    c.clblast_library = detail::text_or_null(from.clblast_library);
    c.blas_library = detail::text_or_null(from.blas_library);
    c.lapack_library = detail::text_or_null(from.lapack_library);
    c.sleef_library = detail::text_or_null(from.sleef_library);
    c.cuda_library = detail::text_or_null(from.cuda_library);
    c.nvrtc_library = detail::text_or_null(from.nvrtc_library);
    c.cublas_library = detail::text_or_null(from.cublas_library);
    c.cufft_library = detail::text_or_null(from.cufft_library);
    c.zlib_library = detail::text_or_null(from.zlib_library);
    c.jansson_library = detail::text_or_null(from.jansson_library);
    c.trace_file = detail::text_or_null(from.trace_file);
    c.cache_limit = from.cache_limit;
    c.no_cache = from.no_cache;
    c.deterministic = from.deterministic;
    c.package_path = detail::text_or_null(from.package_path);
    c.compile = from.compile;
    c.cusolver_library = detail::text_or_null(from.cusolver_library);
    c.cudnn_library = detail::text_or_null(from.cudnn_library);
    return c;
}

struct ConvOptions {
    std::optional<Tensor> bias{};
    Dims stride{};
    Dims padding{};
    Dims dilation{};
    int64_t groups{};
    bool same_padding{};
    bool low_memory{};
};
inline fy_conv_options to_c(const ConvOptions &from) {
    auto c = detail::sized<fy_conv_options>();
    c.bias = detail::given(from.bias);
    c.stride = from.stride;
    c.padding = from.padding;
    c.dilation = from.dilation;
    c.groups = from.groups;
    c.same_padding = from.same_padding;
    c.low_memory = from.low_memory;
    return c;
}

struct PoolOptions {
    Dims stride{};
    Dims padding{};
    Dims dilation{};
    bool ceil_mode{};
    bool exclude_padding{};
};
inline fy_pool_options to_c(const PoolOptions &from) {
    auto c = detail::sized<fy_pool_options>();
    c.stride = from.stride;
    c.padding = from.padding;
    c.dilation = from.dilation;
    c.ceil_mode = from.ceil_mode;
    c.exclude_padding = from.exclude_padding;
    return c;
}

struct DeviceProperties {
    std::string name{};
    std::string vendor{};
    std::string backend{};
    std::string platform{};
    std::string driver_version{};
    std::string architecture{};
    std::string id{};
    std::string selectors{};
    std::string matmul_provider{};
    uint64_t memory_bytes{};
    uint64_t max_allocation_bytes{};
    int compute_units{};
    bool is_gpu{};
    bool has_fp64{};
    std::string problem{};
    std::string note{};
    std::string platform_version{};
    bool is_gpu_shaped{};
};
inline DeviceProperties from_c(const fy_device_properties &c) {
    return {detail::text_or_empty(c.name),
            detail::text_or_empty(c.vendor),
            detail::text_or_empty(c.backend),
            detail::text_or_empty(c.platform),
            detail::text_or_empty(c.driver_version),
            detail::text_or_empty(c.architecture),
            detail::text_or_empty(c.id),
            detail::text_or_empty(c.selectors),
            detail::text_or_empty(c.matmul_provider),
            c.memory_bytes,
            c.max_allocation_bytes,
            c.compute_units,
            c.is_gpu,
            c.has_fp64,
            detail::text_or_empty(c.problem),
            detail::text_or_empty(c.note),
            detail::text_or_empty(c.platform_version),
            c.is_gpu_shaped};
}

struct Counters {
    uint64_t launches{};
    uint64_t compilations{};
    uint64_t uploads{};
    uint64_t uploaded_bytes{};
    uint64_t downloads{};
    uint64_t downloaded_bytes{};
    uint64_t computed_bytes{};
    uint64_t allocations{};
    uint64_t cache_loads{};
};
inline Counters from_c(const fy_counters &c) {
    return {c.launches,         c.compilations,   c.uploads,     c.uploaded_bytes, c.downloads,
            c.downloaded_bytes, c.computed_bytes, c.allocations, c.cache_loads};
}

struct RandomOptions {
    fy_dtype precision{};
    bool check{};
};
inline fy_random_options to_c(const RandomOptions &from) {
    auto c = detail::sized<fy_random_options>();
    c.precision = from.precision;
    c.check = from.check;
    return c;
}

struct RandomChoiceOptions {
    bool distinct{};
};
inline fy_random_choice_options to_c(const RandomChoiceOptions &from) {
    auto c = detail::sized<fy_random_choice_options>();
    c.distinct = from.distinct;
    return c;
}

struct FloatLimits {
    fy_dtype dtype{};
    int bits{};
    double eps{};
    double min{};
    double max{};
    double smallest_normal{};
};
inline FloatLimits from_c(const fy_float_limits &c) {
    return {c.dtype, c.bits, c.eps, c.min, c.max, c.smallest_normal};
}

struct IntegerLimits {
    fy_dtype dtype{};
    int bits{};
    int64_t min{};
    uint64_t max{};
};
inline IntegerLimits from_c(const fy_integer_limits &c) { return {c.dtype, c.bits, c.min, c.max}; }

struct GaussianOptions {
    Dims border{};
    double constant{};
    Dims origin{};
    bool channels_last{};
    fy_dtype dtype{};
    Dims order{};
    Dims radius{};
    double truncate{};
};
inline fy_gaussian_options to_c(const GaussianOptions &from) {
    auto c = detail::sized<fy_gaussian_options>();
    c.border = from.border;
    c.constant = from.constant;
    c.origin = from.origin;
    c.channels_last = from.channels_last;
    c.dtype = from.dtype;
    c.order = from.order;
    c.radius = from.radius;
    c.truncate = from.truncate;
    return c;
}

struct IscloseOptions {
    std::optional<Tensor> relative_tolerance{};
    std::optional<Tensor> absolute_tolerance{};
    bool equal_nan{};
};
inline fy_isclose_options to_c(const IscloseOptions &from) {
    auto c = detail::sized<fy_isclose_options>();
    c.relative_tolerance = detail::given(from.relative_tolerance);
    c.absolute_tolerance = detail::given(from.absolute_tolerance);
    c.equal_nan = from.equal_nan;
    return c;
}

struct NanToNumOptions {
    std::optional<Tensor> nan{};
    std::optional<Tensor> positive_infinity{};
    std::optional<Tensor> negative_infinity{};
};
inline fy_nan_to_num_options to_c(const NanToNumOptions &from) {
    auto c = detail::sized<fy_nan_to_num_options>();
    c.nan = detail::given(from.nan);
    c.positive_infinity = detail::given(from.positive_infinity);
    c.negative_infinity = detail::given(from.negative_infinity);
    return c;
}

struct FilterOptions {
    Dims border{};
    double constant{};
    Dims origin{};
    bool channels_last{};
    fy_dtype dtype{};
};
inline fy_filter_options to_c(const FilterOptions &from) {
    auto c = detail::sized<fy_filter_options>();
    c.border = from.border;
    c.constant = from.constant;
    c.origin = from.origin;
    c.channels_last = from.channels_last;
    c.dtype = from.dtype;
    return c;
}

struct NativeDevice {
    fy_native_api api{};
    int index{};
    void *device{};
    void *context{};
    void *queue{};
};
inline NativeDevice from_c(const fy_native_device &c) {
    return {c.api, c.index, c.device, c.context, c.queue};
}

struct NativeMemory {
    void *memory{};
    size_t byte_offset{};
    bool read_only{};
};
inline NativeMemory from_c(const fy_native_memory &c) {
    return {c.memory, c.byte_offset, c.read_only};
}

struct DlpackExportOptions {
    bool copy{};
    bool no_wait{};
};
inline fy_dlpack_export_options to_c(const DlpackExportOptions &from) {
    auto c = detail::sized<fy_dlpack_export_options>();
    c.copy = from.copy;
    c.no_wait = from.no_wait;
    return c;
}

struct DlpackImportOptions {
    bool read_only{};
    bool immutable{};
};
inline fy_dlpack_import_options to_c(const DlpackImportOptions &from) {
    auto c = detail::sized<fy_dlpack_import_options>();
    c.read_only = from.read_only;
    c.immutable = from.immutable;
    return c;
}

struct MemberProperties {
    std::string name{};
    std::string unsupported{};
    fy_dtype dtype{};
    Dims shape{};
};
inline MemberProperties from_c(const fy_member_properties &c) {
    return {detail::text_or_empty(c.name), detail::text_or_empty(c.unsupported), c.dtype, c.shape};
}

struct IterativeReport {
    int64_t steps{};
    double residual{};
    fy_iterative_ending ending{};
    bool converged{};
};
inline IterativeReport from_c(const fy_iterative_report &c) {
    return {c.steps, c.residual, c.ending, c.converged};
}

struct KernelOptions {
    std::string preamble{};
};
inline fy_kernel_options to_c(const KernelOptions &from) {
    auto c = detail::sized<fy_kernel_options>();
    c.preamble = detail::text_or_null(from.preamble);
    return c;
}

struct Reduction {
    std::string type{};
    std::string map{};
    std::string combine{};
    std::string identity{};
};
inline fy_reduction to_c(const Reduction &from) {
    auto c = detail::sized<fy_reduction>();
    c.type = detail::text_or_null(from.type);
    c.map = detail::text_or_null(from.map);
    c.combine = detail::text_or_null(from.combine);
    c.identity = detail::text_or_null(from.identity);
    return c;
}

struct LabelOptions {
    int connectivity{};
    Flags structure{};
    bool channels_last{};
};
inline fy_label_options to_c(const LabelOptions &from) {
    auto c = detail::sized<fy_label_options>();
    c.connectivity = from.connectivity;
    c.structure = detail::data_or_null(from.structure);
    c.channels_last = from.channels_last;
    return c;
}

struct DistanceOptions {
    std::vector<double> spacing{};
    bool channels_last{};
    fy_dtype dtype{};
};
inline fy_distance_options to_c(const DistanceOptions &from) {
    auto c = detail::sized<fy_distance_options>();
    c.spacing = detail::data_or_null(from.spacing);
    c.channels_last = from.channels_last;
    c.dtype = from.dtype;
    return c;
}

struct TriangularOptions {
    bool upper{};
    bool unit_diagonal{};
};
inline fy_triangular_options to_c(const TriangularOptions &from) {
    auto c = detail::sized<fy_triangular_options>();
    c.upper = from.upper;
    c.unit_diagonal = from.unit_diagonal;
    return c;
}

struct RankOptions {
    std::optional<Tensor> relative_tolerance{};
};
inline fy_rank_options to_c(const RankOptions &from) {
    auto c = detail::sized<fy_rank_options>();
    c.relative_tolerance = detail::given(from.relative_tolerance);
    return c;
}

struct MatmulOptions {
    bool allow_tf32{};
    size_t unused{};
    fy_dtype dtype{};
};
inline fy_matmul_options to_c(const MatmulOptions &from) {
    auto c = detail::sized<fy_matmul_options>();
    c.allow_tf32 = from.allow_tf32;
    c.unused = from.unused;
    c.dtype = from.dtype;
    return c;
}

struct MemoryStats {
    uint64_t total{};
    uint64_t free{};
    uint64_t used{};
    uint64_t reserved{};
    uint64_t peak_used{};
    uint64_t peak_reserved{};
    uint64_t limit{};
};
inline MemoryStats from_c(const fy_memory_stats &c) {
    return {c.total, c.free, c.used, c.reserved, c.peak_used, c.peak_reserved, c.limit};
}

struct HostOptions {
    bool unified{};
};
inline fy_host_options to_c(const HostOptions &from) {
    auto c = detail::sized<fy_host_options>();
    c.unified = from.unified;
    return c;
}

struct Footprint {
    Dims shape{};
    Flags members{};
    std::vector<double> heights{};
};
inline fy_footprint to_c(const Footprint &from) {
    auto c = fy_footprint();
    c.shape = from.shape;
    c.members = detail::data_or_null(from.members);
    c.heights = detail::data_or_null(from.heights);
    return c;
}

struct BinaryOptions {
    int64_t iterations{};
    std::optional<Tensor> mask{};
    bool border{};
    Dims origin{};
    bool channels_last{};
};
inline fy_binary_options to_c(const BinaryOptions &from) {
    auto c = detail::sized<fy_binary_options>();
    c.iterations = from.iterations;
    c.mask = detail::given(from.mask);
    c.border = from.border;
    c.origin = from.origin;
    c.channels_last = from.channels_last;
    return c;
}

struct NormalizationOptions {
    std::optional<Tensor> weight{};
    std::optional<Tensor> bias{};
    double epsilon{};
};
inline fy_normalization_options to_c(const NormalizationOptions &from) {
    auto c = detail::sized<fy_normalization_options>();
    c.weight = detail::given(from.weight);
    c.bias = detail::given(from.bias);
    c.epsilon = from.epsilon;
    return c;
}

struct GeluOptions {
    bool approximate{};
};
inline fy_gelu_options to_c(const GeluOptions &from) {
    auto c = detail::sized<fy_gelu_options>();
    c.approximate = from.approximate;
    return c;
}

struct RotaryOptions {
    int64_t start{};
    std::optional<Tensor> positions{};
    double base{};
    std::optional<Tensor> frequencies{};
    int64_t width{};
    bool interleaved{};
};
inline fy_rotary_options to_c(const RotaryOptions &from) {
    auto c = detail::sized<fy_rotary_options>();
    c.start = from.start;
    c.positions = detail::given(from.positions);
    c.base = from.base;
    c.frequencies = detail::given(from.frequencies);
    c.width = from.width;
    c.interleaved = from.interleaved;
    return c;
}

struct AttentionOptions {
    std::optional<Tensor> mask{};
    std::optional<Tensor> length{};
    double scale{};
    bool causal{};
};
inline fy_attention_options to_c(const AttentionOptions &from) {
    auto c = detail::sized<fy_attention_options>();
    c.mask = detail::given(from.mask);
    c.length = detail::given(from.length);
    c.scale = from.scale;
    c.causal = from.causal;
    return c;
}

struct ParallelSplitOptions {
    std::vector<double> shares{};
};
inline fy_parallel_split_options to_c(const ParallelSplitOptions &from) {
    auto c = detail::sized<fy_parallel_split_options>();
    c.shares = detail::data_or_null(from.shares);
    return c;
}

struct LinearOptions {
    std::optional<Tensor> bias{};
    fy_dtype dtype{};
};
inline fy_linear_options to_c(const LinearOptions &from) {
    auto c = detail::sized<fy_linear_options>();
    c.bias = detail::given(from.bias);
    c.dtype = from.dtype;
    return c;
}

struct GeneratorState {
    uint64_t seed{};
    uint64_t stream{};
    uint64_t counter{};
};
inline fy_generator_state to_c(const GeneratorState &from) {
    auto c = detail::sized<fy_generator_state>();
    c.seed = from.seed;
    c.stream = from.stream;
    c.counter = from.counter;
    return c;
}
inline GeneratorState from_c(const fy_generator_state &c) { return {c.seed, c.stream, c.counter}; }

struct ResizeOptions {
    fy_resize_method method{};
    bool channels_last{};
    bool align_corners{};
    fy_dtype dtype{};
};
inline fy_resize_options to_c(const ResizeOptions &from) {
    auto c = detail::sized<fy_resize_options>();
    c.method = from.method;
    c.channels_last = from.channels_last;
    c.align_corners = from.align_corners;
    c.dtype = from.dtype;
    return c;
}

struct SplineOptions {
    fy_border border{};
    bool ends_at_centres{};
    bool is_filtered{};
    bool channels_last{};
    double constant{};
    std::array<double, 3> origin{};
    fy_dtype dtype{};
};
inline fy_spline_options to_c(const SplineOptions &from) {
    auto c = detail::sized<fy_spline_options>();
    c.border = from.border;
    c.ends_at_centres = from.ends_at_centres;
    c.is_filtered = from.is_filtered;
    c.channels_last = from.channels_last;
    c.constant = from.constant;
    detail::copy(from.origin, c.origin);
    c.dtype = from.dtype;
    return c;
}

struct DiffOptions {
    std::optional<Tensor> prepend{};
    std::optional<Tensor> append{};
};
inline fy_diff_options to_c(const DiffOptions &from) {
    auto c = detail::sized<fy_diff_options>();
    c.prepend = detail::given(from.prepend);
    c.append = detail::given(from.append);
    return c;
}

struct SearchsortedOptions {
    std::optional<Tensor> sorter{};
    bool right{};
};
inline fy_searchsorted_options to_c(const SearchsortedOptions &from) {
    auto c = detail::sized<fy_searchsorted_options>();
    c.sorter = detail::given(from.sorter);
    c.right = from.right;
    return c;
}

struct InterpOptions {
    std::optional<Tensor> left{};
    std::optional<Tensor> right{};
    double period{};
};
inline fy_interp_options to_c(const InterpOptions &from) {
    auto c = detail::sized<fy_interp_options>();
    c.left = detail::given(from.left);
    c.right = detail::given(from.right);
    c.period = from.period;
    return c;
}

struct BincountOptions {
    std::optional<Tensor> weights{};
    int64_t min_length{};
};
inline fy_bincount_options to_c(const BincountOptions &from) {
    auto c = detail::sized<fy_bincount_options>();
    c.weights = detail::given(from.weights);
    c.min_length = from.min_length;
    return c;
}

struct ConvolveOptions {
    fy_convolve_mode mode{};
    fy_convolve_method method{};
    Dims axes{};
};
inline fy_convolve_options to_c(const ConvolveOptions &from) {
    auto c = detail::sized<fy_convolve_options>();
    c.mode = from.mode;
    c.method = from.method;
    c.axes = from.axes;
    return c;
}

struct LfilterOptions {
    std::optional<Tensor> initial{};
};
inline fy_lfilter_options to_c(const LfilterOptions &from) {
    auto c = detail::sized<fy_lfilter_options>();
    c.initial = detail::given(from.initial);
    return c;
}

struct StftOptions {
    int64_t points{};
    bool two_sided{};
};
inline fy_stft_options to_c(const StftOptions &from) {
    auto c = detail::sized<fy_stft_options>();
    c.points = from.points;
    c.two_sided = from.two_sided;
    return c;
}

struct QuantileOptions {
    fy_quantile_method method{};
    fy_dtype dtype{};
    bool keepdims{};
    bool skip_nan{};
};
inline fy_quantile_options to_c(const QuantileOptions &from) {
    auto c = detail::sized<fy_quantile_options>();
    c.method = from.method;
    c.dtype = from.dtype;
    c.keepdims = from.keepdims;
    c.skip_nan = from.skip_nan;
    return c;
}

struct NanOptions {
    bool keepdims{};
};
inline fy_nan_options to_c(const NanOptions &from) {
    auto c = detail::sized<fy_nan_options>();
    c.keepdims = from.keepdims;
    return c;
}

struct StridedOptions {
    bool read_only{};
};
inline fy_strided_options to_c(const StridedOptions &from) {
    auto c = detail::sized<fy_strided_options>();
    c.read_only = from.read_only;
    return c;
}

/* ---- ferry/base.h ---- */

inline std::string version() { return detail::present(fy_version()); }
inline fy_status error_code() { return fy_error_code(); }
inline std::string error_message() { return detail::present(fy_error_message()); }
inline void error_clear() { fy_error_clear(); }
inline fy_status error_set(fy_status code, const Text &message) {
    return fy_error_set(code, message.get());
}
inline std::string status_name(fy_status status) { return detail::present(fy_status_name(status)); }
inline Dims dims_from(const std::vector<int64_t> &values) {
    return detail::valid(fy_dims_from(values.size(), detail::data_or_null(values)));
}
inline Dims all_axes() { return fy_all_axes(); }

/* ---- ferry/cache.h ---- */

inline void prepare(const std::vector<Tensor> &tensors) {
    check(fy_prepare(tensors.size(), detail::handles(tensors).data()));
}
inline CacheStats cache_info() {
    auto stats = detail::sized<fy_cache_stats>();
    check(fy_cache_info(&stats));
    return from_c(stats);
}
inline void cache_clear() { check(fy_cache_clear()); }

/* ---- ferry/config.h ---- */

inline void configure(const Config &config) { check(fy_configure(detail::address(to_c(config)))); }
inline void set_compile_mode(Device device, fy_compile_mode mode) {
    check(fy_set_compile_mode(device.get(), mode));
}
inline void set_deterministic(bool deterministic) { fy_set_deterministic(deterministic); }
inline bool is_deterministic() { return fy_is_deterministic(); }

/* ---- ferry/conv.h ---- */

inline Tensor conv1d(const Tensor &x, const Tensor &weights, const ConvOptions &options = {}) {
    return Tensor::adopt(fy_conv1d(x.get(), weights.get(), detail::address(to_c(options))));
}
inline Tensor conv2d(const Tensor &x, const Tensor &weights, const ConvOptions &options = {}) {
    return Tensor::adopt(fy_conv2d(x.get(), weights.get(), detail::address(to_c(options))));
}
inline std::string conv_provider(Device device) {
    return detail::present(fy_conv_provider(device.get()));
}
inline Tensor max_pool1d(const Tensor &x, const Dims &window, const PoolOptions &options = {}) {
    return Tensor::adopt(fy_max_pool1d(x.get(), window, detail::address(to_c(options))));
}
inline Tensor max_pool2d(const Tensor &x, const Dims &window, const PoolOptions &options = {}) {
    return Tensor::adopt(fy_max_pool2d(x.get(), window, detail::address(to_c(options))));
}
inline Tensor avg_pool1d(const Tensor &x, const Dims &window, const PoolOptions &options = {}) {
    return Tensor::adopt(fy_avg_pool1d(x.get(), window, detail::address(to_c(options))));
}
inline Tensor avg_pool2d(const Tensor &x, const Dims &window, const PoolOptions &options = {}) {
    return Tensor::adopt(fy_avg_pool2d(x.get(), window, detail::address(to_c(options))));
}

/* ---- ferry/create.h ---- */

inline Tensor empty(Device device, fy_dtype dtype, const Dims &shape) {
    return Tensor::adopt(fy_empty(device.get(), dtype, shape));
}
inline Tensor zeros(Device device, fy_dtype dtype, const Dims &shape) {
    return Tensor::adopt(fy_zeros(device.get(), dtype, shape));
}
inline Tensor ones(Device device, fy_dtype dtype, const Dims &shape) {
    return Tensor::adopt(fy_ones(device.get(), dtype, shape));
}
inline Tensor full(Device device, fy_dtype dtype, const Dims &shape, const Tensor &value) {
    return Tensor::adopt(fy_full(device.get(), dtype, shape, value.get()));
}
inline Tensor empty_like(const Tensor &x) { return Tensor::adopt(fy_empty_like(x.get())); }
inline Tensor zeros_like(const Tensor &x) { return Tensor::adopt(fy_zeros_like(x.get())); }
inline Tensor ones_like(const Tensor &x) { return Tensor::adopt(fy_ones_like(x.get())); }
inline Tensor full_like(const Tensor &x, const Tensor &value) {
    return Tensor::adopt(fy_full_like(x.get(), value.get()));
}
inline Tensor arange(Device device, fy_dtype dtype, double start, double stop, double step = 1) {
    return Tensor::adopt(fy_arange(device.get(), dtype, start, stop, step));
}
inline Tensor arange_int(Device device, fy_dtype dtype, int64_t start, int64_t stop,
                         int64_t step = 1) {
    return Tensor::adopt(fy_arange_int(device.get(), dtype, start, stop, step));
}
inline Tensor arange_uint(Device device, fy_dtype dtype, uint64_t start, uint64_t stop,
                          int64_t step = 1) {
    return Tensor::adopt(fy_arange_uint(device.get(), dtype, start, stop, step));
}
inline Tensor linspace(Device device, fy_dtype dtype, double start, double stop, int64_t count,
                       bool endpoint = true) {
    return Tensor::adopt(fy_linspace(device.get(), dtype, start, stop, count, endpoint));
}
inline Tensor eye(Device device, fy_dtype dtype, int64_t rows, int64_t columns,
                  int64_t diagonal = 0) {
    return Tensor::adopt(fy_eye(device.get(), dtype, rows, columns, diagonal));
}

/* ---- ferry/csr.h ---- */

inline Csr csr_from_dense(const Tensor &x) { return Csr::adopt(fy_csr_from_dense(x.get())); }
inline Csr csr_from_coo(const Tensor &values, const Tensor &rows, const Tensor &columns,
                        const Dims &shape) {
    return Csr::adopt(fy_csr_from_coo(values.get(), rows.get(), columns.get(), shape));
}
inline Csr csr_from_arrays(const Tensor &values, const Tensor &columns, const Tensor &starts,
                           const Dims &shape) {
    return Csr::adopt(fy_csr_from_arrays(values.get(), columns.get(), starts.get(), shape));
}
inline Csr csr_from_diagonals(const std::vector<Tensor> &diagonals,
                              const std::vector<int64_t> &offsets, const Dims &shape) {
    detail::check_length("csr_from_diagonals", "offsets", offsets.size(), diagonals.size());
    return Csr::adopt(fy_csr_from_diagonals(diagonals.size(), detail::handles(diagonals).data(),
                                            detail::data_or_null(offsets), shape));
}
inline Csr csr_load(Device device, const Text &path) {
    return Csr::adopt(fy_csr_load(device.get(), path.get()));
}
inline void csr_free(Csr &a) { a.reset(); }
inline Csr csr_retain(const Csr &a) { return Csr::adopt(fy_csr_retain(a.get())); }
inline Csr csr_to(const Csr &a, Device device) {
    return Csr::adopt(fy_csr_to(a.get(), device.get()));
}
inline Tensor csr_dense(const Csr &a) { return Tensor::adopt(fy_csr_dense(a.get())); }
inline Tensor csr_values(const Csr &a) { return Tensor::adopt(fy_csr_values(a.get())); }
inline Tensor csr_columns(const Csr &a) { return Tensor::adopt(fy_csr_columns(a.get())); }
inline Tensor csr_starts(const Csr &a) { return Tensor::adopt(fy_csr_starts(a.get())); }
inline Tensor csr_rows(const Csr &a) { return Tensor::adopt(fy_csr_rows(a.get())); }
inline Device csr_device(const Csr &a) { return fy_csr_device(a.get()); }
inline fy_dtype csr_dtype(const Csr &a) { return detail::not_zero(fy_csr_dtype(a.get())); }
inline Dims csr_shape(const Csr &a) { return detail::valid(fy_csr_shape(a.get())); }
inline int64_t csr_count(const Csr &a) { return detail::not_negative(fy_csr_count(a.get())); }
inline int64_t csr_nbytes(const Csr &a) { return detail::not_negative(fy_csr_nbytes(a.get())); }
inline Tensor csr_matmul(const Csr &a, const Tensor &b) {
    return Tensor::adopt(fy_csr_matmul(a.get(), b.get()));
}
inline Csr csr_with_values(const Csr &a, const Tensor &values) {
    return Csr::adopt(fy_csr_with_values(a.get(), values.get()));
}
inline Csr csr_astype(const Csr &a, fy_dtype dtype) {
    return Csr::adopt(fy_csr_astype(a.get(), dtype));
}
inline Csr csr_scale(const Csr &a, const Tensor &factor) {
    return Csr::adopt(fy_csr_scale(a.get(), factor.get()));
}
inline Csr csr_transpose(const Csr &a) { return Csr::adopt(fy_csr_transpose(a.get())); }
inline Csr csr_add(const Csr &a, const Csr &b) { return Csr::adopt(fy_csr_add(a.get(), b.get())); }
inline Csr csr_sub(const Csr &a, const Csr &b) { return Csr::adopt(fy_csr_sub(a.get(), b.get())); }
inline Csr csr_product(const Csr &a, const Csr &b) {
    return Csr::adopt(fy_csr_product(a.get(), b.get()));
}
inline Tensor csr_diagonal(const Csr &a, int64_t offset = 0) {
    return Tensor::adopt(fy_csr_diagonal(a.get(), offset));
}
inline Tensor csr_sum(const Csr &a, int axis) { return Tensor::adopt(fy_csr_sum(a.get(), axis)); }

/* ---- ferry/cuda.h ---- */

inline bool cuda_is_available() { return fy_cuda_is_available(); }
inline size_t cuda_device_count() { return fy_cuda_device_count(); }
struct CudaComputeCapabilityResult {
    int major;
    int minor;
};
inline CudaComputeCapabilityResult cuda_compute_capability(Device device) {
    int major{};
    int minor{};
    check(fy_cuda_compute_capability(device.get(), &major, &minor));
    return {major, minor};
}

/* ---- ferry/device.h ---- */

inline Device device_get(const Text &name) { return fy_device_get(name.get()); }
inline size_t device_count() { return detail::not_zero(fy_device_count()); }
inline Device device_at(size_t index) { return fy_device_at(index); }
inline std::string device_name(Device device) {
    return detail::present(fy_device_name(device.get()));
}
inline DeviceProperties device_info(Device device) {
    auto properties = detail::sized<fy_device_properties>();
    check(fy_device_info(device.get(), &properties));
    return from_c(properties);
}
inline void backend_check(const Text &backend) { check(fy_backend_check(backend.get())); }
inline Device device_default() { return fy_device_default(); }
inline Device device_current() { return fy_device_current(); }
inline void device_set_current(Device device) { check(fy_device_set_current(device.get())); }
inline void device_push(Device device) { check(fy_device_push(device.get())); }
inline void device_pop() { check(fy_device_pop()); }
inline void set_force_cpu(bool force) { fy_set_force_cpu(force); }
inline bool is_cpu_forced() { return fy_is_cpu_forced(); }
inline void synchronize(Device device) { check(fy_synchronize(device.get())); }
inline bool device_poll(Device device) {
    bool idle{};
    check(fy_device_poll(device.get(), &idle));
    return idle;
}
inline Counters device_counters(Device device) {
    auto counters = detail::sized<fy_counters>();
    check(fy_device_counters(device.get(), &counters));
    return from_c(counters);
}

/* ---- ferry/distributions.h ---- */

inline Tensor random_from(const Generator &generator, Device device, fy_dtype dtype,
                          const Dims &shape, fy_distribution distribution,
                          const std::vector<Tensor> &parameters,
                          const RandomOptions &options = {}) {
    return Tensor::adopt(fy_random_from(generator.get(), device.get(), dtype, shape, distribution,
                                        parameters.size(), detail::handles(parameters).data(),
                                        detail::address(to_c(options))));
}
inline Tensor random_permutation(const Generator &generator, Device device, const Dims &shape,
                                 int64_t length) {
    return Tensor::adopt(fy_random_permutation(generator.get(), device.get(), shape, length));
}
inline Tensor random_shuffle(const Generator &generator, const Tensor &x, int axis) {
    return Tensor::adopt(fy_random_shuffle(generator.get(), x.get(), axis));
}
inline Tensor random_choice(const Generator &generator, const Tensor &weights, const Dims &shape,
                            const RandomChoiceOptions &options = {}) {
    return Tensor::adopt(
        fy_random_choice(generator.get(), weights.get(), shape, detail::address(to_c(options))));
}

/* ---- ferry/dtype.h ---- */

inline std::string dtype_name(fy_dtype dtype) { return detail::present(fy_dtype_name(dtype)); }
inline size_t dtype_size(fy_dtype dtype) { return fy_dtype_size(dtype); }
inline fy_dtype promote_types(fy_dtype a, fy_dtype b) {
    fy_dtype result{};
    check(fy_promote_types(a, b, &result));
    return result;
}
inline fy_dtype default_float() { return detail::not_zero(fy_default_float()); }
inline void set_default_float(fy_dtype dtype) { check(fy_set_default_float(dtype)); }

/* ---- ferry/dtype_info.h ---- */

inline bool isdtype(fy_dtype dtype, unsigned kinds) { return fy_isdtype(dtype, kinds); }
inline bool can_cast(fy_dtype from, fy_dtype to) { return fy_can_cast(from, to); }
inline FloatLimits finfo(fy_dtype dtype) {
    auto limits = detail::sized<fy_float_limits>();
    check(fy_finfo(dtype, &limits));
    return from_c(limits);
}
inline IntegerLimits iinfo(fy_dtype dtype) {
    auto limits = detail::sized<fy_integer_limits>();
    check(fy_iinfo(dtype, &limits));
    return from_c(limits);
}

/* ---- ferry/elementwise.h ---- */

inline Tensor add(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_add(a.get(), b.get()));
}
inline Tensor sub(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_sub(a.get(), b.get()));
}
inline Tensor mul(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_mul(a.get(), b.get()));
}
inline Tensor negative(const Tensor &x) { return Tensor::adopt(fy_negative(x.get())); }
inline Tensor positive(const Tensor &x) { return Tensor::adopt(fy_positive(x.get())); }
inline Tensor square(const Tensor &x) { return Tensor::adopt(fy_square(x.get())); }
inline Tensor abs(const Tensor &x) { return Tensor::adopt(fy_abs(x.get())); }
inline Tensor sign(const Tensor &x) { return Tensor::adopt(fy_sign(x.get())); }
inline Tensor div(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_div(a.get(), b.get()));
}
inline Tensor reciprocal(const Tensor &x) { return Tensor::adopt(fy_reciprocal(x.get())); }
inline Tensor floor_divide(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_floor_divide(a.get(), b.get()));
}
inline Tensor remainder(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_remainder(a.get(), b.get()));
}
inline Tensor fmod(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_fmod(a.get(), b.get()));
}
inline Tensor gcd(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_gcd(a.get(), b.get()));
}
inline Tensor lcm(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_lcm(a.get(), b.get()));
}
inline Tensor pow(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_pow(a.get(), b.get()));
}
inline Tensor maximum(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_maximum(a.get(), b.get()));
}
inline Tensor minimum(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_minimum(a.get(), b.get()));
}
inline Tensor fmax(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_fmax(a.get(), b.get()));
}
inline Tensor fmin(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_fmin(a.get(), b.get()));
}
inline Tensor clip(const Tensor &x, const Tensor &low, const Tensor &high) {
    return Tensor::adopt(fy_clip(x.get(), low.get(), high.get()));
}
inline Tensor floor(const Tensor &x) { return Tensor::adopt(fy_floor(x.get())); }
inline Tensor ceil(const Tensor &x) { return Tensor::adopt(fy_ceil(x.get())); }
inline Tensor trunc(const Tensor &x) { return Tensor::adopt(fy_trunc(x.get())); }
inline Tensor round(const Tensor &x) { return Tensor::adopt(fy_round(x.get())); }
inline Tensor sqrt(const Tensor &x) { return Tensor::adopt(fy_sqrt(x.get())); }
inline Tensor exp(const Tensor &x) { return Tensor::adopt(fy_exp(x.get())); }
inline Tensor expm1(const Tensor &x) { return Tensor::adopt(fy_expm1(x.get())); }
inline Tensor log(const Tensor &x) { return Tensor::adopt(fy_log(x.get())); }
inline Tensor log1p(const Tensor &x) { return Tensor::adopt(fy_log1p(x.get())); }
inline Tensor log2(const Tensor &x) { return Tensor::adopt(fy_log2(x.get())); }
inline Tensor log10(const Tensor &x) { return Tensor::adopt(fy_log10(x.get())); }
inline Tensor sin(const Tensor &x) { return Tensor::adopt(fy_sin(x.get())); }
inline Tensor cos(const Tensor &x) { return Tensor::adopt(fy_cos(x.get())); }
inline Tensor tan(const Tensor &x) { return Tensor::adopt(fy_tan(x.get())); }
inline Tensor asin(const Tensor &x) { return Tensor::adopt(fy_asin(x.get())); }
inline Tensor acos(const Tensor &x) { return Tensor::adopt(fy_acos(x.get())); }
inline Tensor atan(const Tensor &x) { return Tensor::adopt(fy_atan(x.get())); }
inline Tensor sinh(const Tensor &x) { return Tensor::adopt(fy_sinh(x.get())); }
inline Tensor cosh(const Tensor &x) { return Tensor::adopt(fy_cosh(x.get())); }
inline Tensor tanh(const Tensor &x) { return Tensor::adopt(fy_tanh(x.get())); }
inline Tensor asinh(const Tensor &x) { return Tensor::adopt(fy_asinh(x.get())); }
inline Tensor acosh(const Tensor &x) { return Tensor::adopt(fy_acosh(x.get())); }
inline Tensor atanh(const Tensor &x) { return Tensor::adopt(fy_atanh(x.get())); }
inline Tensor erf(const Tensor &x) { return Tensor::adopt(fy_erf(x.get())); }
inline Tensor sigmoid(const Tensor &x) { return Tensor::adopt(fy_sigmoid(x.get())); }
inline Tensor cbrt(const Tensor &x) { return Tensor::adopt(fy_cbrt(x.get())); }
inline Tensor exp2(const Tensor &x) { return Tensor::adopt(fy_exp2(x.get())); }
inline Tensor atan2(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_atan2(a.get(), b.get()));
}
inline Tensor hypot(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_hypot(a.get(), b.get()));
}
inline Tensor logaddexp(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_logaddexp(a.get(), b.get()));
}
inline Tensor logaddexp2(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_logaddexp2(a.get(), b.get()));
}
inline Tensor copysign(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_copysign(a.get(), b.get()));
}
inline Tensor nextafter(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_nextafter(a.get(), b.get()));
}
inline Tensor logb(const Tensor &x) { return Tensor::adopt(fy_logb(x.get())); }
inline Tensor ldexp(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_ldexp(a.get(), b.get()));
}
inline Tensor heaviside(const Tensor &x, const Tensor &at_zero) {
    return Tensor::adopt(fy_heaviside(x.get(), at_zero.get()));
}
inline Tensor real(const Tensor &x) { return Tensor::adopt(fy_real(x.get())); }
inline Tensor imag(const Tensor &x) { return Tensor::adopt(fy_imag(x.get())); }
inline Tensor conj(const Tensor &x) { return Tensor::adopt(fy_conj(x.get())); }
inline Tensor make_complex(const Tensor &real, const Tensor &imaginary) {
    return Tensor::adopt(fy_make_complex(real.get(), imaginary.get()));
}
inline Tensor equal(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_equal(a.get(), b.get()));
}
inline Tensor not_equal(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_not_equal(a.get(), b.get()));
}
inline Tensor less(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_less(a.get(), b.get()));
}
inline Tensor less_equal(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_less_equal(a.get(), b.get()));
}
inline Tensor greater(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_greater(a.get(), b.get()));
}
inline Tensor greater_equal(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_greater_equal(a.get(), b.get()));
}
inline Tensor isnan(const Tensor &x) { return Tensor::adopt(fy_isnan(x.get())); }
inline Tensor isinf(const Tensor &x) { return Tensor::adopt(fy_isinf(x.get())); }
inline Tensor isfinite(const Tensor &x) { return Tensor::adopt(fy_isfinite(x.get())); }
inline Tensor signbit(const Tensor &x) { return Tensor::adopt(fy_signbit(x.get())); }
inline Tensor logical_and(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_logical_and(a.get(), b.get()));
}
inline Tensor logical_or(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_logical_or(a.get(), b.get()));
}
inline Tensor logical_xor(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_logical_xor(a.get(), b.get()));
}
inline Tensor logical_not(const Tensor &x) { return Tensor::adopt(fy_logical_not(x.get())); }
inline Tensor bitwise_and(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_bitwise_and(a.get(), b.get()));
}
inline Tensor bitwise_or(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_bitwise_or(a.get(), b.get()));
}
inline Tensor bitwise_xor(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_bitwise_xor(a.get(), b.get()));
}
inline Tensor bitwise_left_shift(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_bitwise_left_shift(a.get(), b.get()));
}
inline Tensor bitwise_right_shift(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_bitwise_right_shift(a.get(), b.get()));
}
inline Tensor bitwise_invert(const Tensor &x) { return Tensor::adopt(fy_bitwise_invert(x.get())); }
inline Tensor bitwise_count(const Tensor &x) { return Tensor::adopt(fy_bitwise_count(x.get())); }
inline Tensor where(const Tensor &condition, const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_where(condition.get(), a.get(), b.get()));
}

/* ---- ferry/fft.h ---- */

inline Tensor fft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                  fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_fft(x.get(), n, axis, norm));
}
inline Tensor ifft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                   fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_ifft(x.get(), n, axis, norm));
}
inline Tensor rfft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                   fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_rfft(x.get(), n, axis, norm));
}
inline Tensor ihfft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                    fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_ihfft(x.get(), n, axis, norm));
}
inline Tensor irfft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                    fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_irfft(x.get(), n, axis, norm));
}
inline Tensor hfft(const Tensor &x, int64_t n = FY_FFT_WHOLE, int axis = -1,
                   fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_hfft(x.get(), n, axis, norm));
}
inline Tensor fftn(const Tensor &x, const Dims &lengths = {}, const Dims &axes = fy_all_axes(),
                   fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_fftn(x.get(), lengths, axes, norm));
}
inline Tensor ifftn(const Tensor &x, const Dims &lengths = {}, const Dims &axes = fy_all_axes(),
                    fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_ifftn(x.get(), lengths, axes, norm));
}
inline Tensor rfftn(const Tensor &x, const Dims &lengths = {}, const Dims &axes = fy_all_axes(),
                    fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_rfftn(x.get(), lengths, axes, norm));
}
inline Tensor irfftn(const Tensor &x, const Dims &lengths = {}, const Dims &axes = fy_all_axes(),
                     fy_fft_norm norm = FY_FFT_BACKWARD) {
    return Tensor::adopt(fy_irfftn(x.get(), lengths, axes, norm));
}
inline Tensor fftfreq(Device device, fy_dtype dtype, int64_t n, double spacing) {
    return Tensor::adopt(fy_fftfreq(device.get(), dtype, n, spacing));
}
inline Tensor rfftfreq(Device device, fy_dtype dtype, int64_t n, double spacing) {
    return Tensor::adopt(fy_rfftfreq(device.get(), dtype, n, spacing));
}
inline Tensor fftshift(const Tensor &x, const Dims &axes = fy_all_axes()) {
    return Tensor::adopt(fy_fftshift(x.get(), axes));
}
inline Tensor ifftshift(const Tensor &x, const Dims &axes = fy_all_axes()) {
    return Tensor::adopt(fy_ifftshift(x.get(), axes));
}
inline std::string fft_provider(Device device) {
    return detail::present(fy_fft_provider(device.get()));
}

/* ---- ferry/filter.h ---- */

inline Tensor correlate(const Tensor &x, const Tensor &weights, const FilterOptions &options = {}) {
    return Tensor::adopt(fy_correlate(x.get(), weights.get(), detail::address(to_c(options))));
}
inline Tensor separable_filter(const Tensor &x, const Dims &sizes,
                               const std::vector<double> &weights,
                               const FilterOptions &options = {}) {
    detail::check_length("separable_filter", "weights", weights.size(), detail::total(sizes));
    return Tensor::adopt(fy_separable_filter(x.get(), sizes, detail::data_or_null(weights),
                                             detail::address(to_c(options))));
}
inline Tensor uniform_filter(const Tensor &x, const Dims &sizes,
                             const FilterOptions &options = {}) {
    return Tensor::adopt(fy_uniform_filter(x.get(), sizes, detail::address(to_c(options))));
}
inline Tensor gaussian_filter(const Tensor &x, const std::vector<double> &sigmas,
                              const GaussianOptions &options = {}) {
    return Tensor::adopt(fy_gaussian_filter(x.get(), sigmas.size(), detail::data_or_null(sigmas),
                                            detail::address(to_c(options))));
}
inline Tensor sobel(const Tensor &x, size_t axes, int axis, const FilterOptions &options = {}) {
    return Tensor::adopt(fy_sobel(x.get(), axes, axis, detail::address(to_c(options))));
}
inline Tensor prewitt(const Tensor &x, size_t axes, int axis, const FilterOptions &options = {}) {
    return Tensor::adopt(fy_prewitt(x.get(), axes, axis, detail::address(to_c(options))));
}
inline Tensor laplace(const Tensor &x, size_t axes, const FilterOptions &options = {}) {
    return Tensor::adopt(fy_laplace(x.get(), axes, detail::address(to_c(options))));
}

/* ---- ferry/floats.h ---- */

struct FrexpResult {
    Tensor fraction;
    Tensor exponent;
};
inline FrexpResult frexp(const Tensor &x) {
    detail::Output<Tensor> fraction;
    detail::Output<Tensor> exponent;
    check(fy_frexp(x.get(), &fraction.handle, &exponent.handle));
    return {fraction.take(), exponent.take()};
}
struct ModfResult {
    Tensor fraction;
    Tensor whole;
};
inline ModfResult modf(const Tensor &x) {
    detail::Output<Tensor> fraction;
    detail::Output<Tensor> whole;
    check(fy_modf(x.get(), &fraction.handle, &whole.handle));
    return {fraction.take(), whole.take()};
}
inline Tensor spacing(const Tensor &x) { return Tensor::adopt(fy_spacing(x.get())); }
inline Tensor rsqrt(const Tensor &x) { return Tensor::adopt(fy_rsqrt(x.get())); }
inline Tensor sinc(const Tensor &x) { return Tensor::adopt(fy_sinc(x.get())); }
inline Tensor isclose(const Tensor &a, const Tensor &b, const IscloseOptions &options = {}) {
    return Tensor::adopt(fy_isclose(a.get(), b.get(), detail::address(to_c(options))));
}
inline Tensor nan_to_num(const Tensor &x, const NanToNumOptions &options = {}) {
    return Tensor::adopt(fy_nan_to_num(x.get(), detail::address(to_c(options))));
}

/* ---- ferry/index.h ---- */

inline Tensor take(const Tensor &x, const Tensor &indices, int axis,
                   fy_index_mode mode = FY_INDEX_CHECK) {
    return Tensor::adopt(fy_take(x.get(), indices.get(), axis, mode));
}
inline void put(const Tensor &x, const Tensor &indices, const Tensor &values, int axis,
                fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_put(x.get(), indices.get(), values.get(), axis, mode));
}
inline Tensor take_along_axis(const Tensor &x, const Tensor &indices, int axis,
                              fy_index_mode mode = FY_INDEX_CHECK) {
    return Tensor::adopt(fy_take_along_axis(x.get(), indices.get(), axis, mode));
}
inline void put_along_axis(const Tensor &x, const Tensor &indices, const Tensor &values, int axis,
                           fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_put_along_axis(x.get(), indices.get(), values.get(), axis, mode));
}
inline Tensor gather(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                     fy_index_mode mode = FY_INDEX_CHECK) {
    return Tensor::adopt(
        fy_gather(x.get(), axes, indices.size(), detail::handles(indices).data(), mode));
}
inline void scatter(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                    const Tensor &values, fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_scatter(x.get(), axes, indices.size(), detail::handles(indices).data(), values.get(),
                     mode));
}
inline void scatter_add(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                        const Tensor &values, fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_scatter_add(x.get(), axes, indices.size(), detail::handles(indices).data(),
                         values.get(), mode));
}
inline void scatter_mul(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                        const Tensor &values, fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_scatter_mul(x.get(), axes, indices.size(), detail::handles(indices).data(),
                         values.get(), mode));
}
inline void scatter_max(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                        const Tensor &values, fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_scatter_max(x.get(), axes, indices.size(), detail::handles(indices).data(),
                         values.get(), mode));
}
inline void scatter_min(const Tensor &x, const Dims &axes, const std::vector<Tensor> &indices,
                        const Tensor &values, fy_index_mode mode = FY_INDEX_CHECK) {
    check(fy_scatter_min(x.get(), axes, indices.size(), detail::handles(indices).data(),
                         values.get(), mode));
}
inline Tensor take_masked(const Tensor &x, const Tensor &mask) {
    return Tensor::adopt(fy_take_masked(x.get(), mask.get()));
}
inline void put_masked(const Tensor &x, const Tensor &mask, const Tensor &values) {
    check(fy_put_masked(x.get(), mask.get(), values.get()));
}

/* ---- ferry/interop.h ---- */

inline NativeDevice device_native(Device device) {
    auto native = detail::sized<fy_native_device>();
    check(fy_device_native(device.get(), &native));
    return from_c(native);
}
inline Device device_from_opencl(void *context, void *queue) {
    return fy_device_from_opencl(context, queue);
}
struct PinMemoryResult {
    Pin pin;
    NativeMemory native;
};
inline PinMemoryResult pin_memory(const Tensor &x) {
    auto native = detail::sized<fy_native_memory>();
    Pin pin = Pin::adopt(fy_pin_memory(x.get(), &native));
    return {pin, from_c(native)};
}
inline void unpin(Pin &pin) { pin.reset(); }
inline struct DLManagedTensorVersioned *to_dlpack(const Tensor &x,
                                                  const DlpackExportOptions &options = {}) {
    return detail::present(fy_to_dlpack(x.get(), detail::address(to_c(options))));
}
inline struct DLManagedTensor *to_dlpack_legacy(const Tensor &x,
                                                const DlpackExportOptions &options = {}) {
    return detail::present(fy_to_dlpack_legacy(x.get(), detail::address(to_c(options))));
}
inline Tensor from_dlpack(struct DLManagedTensorVersioned **managed,
                          const DlpackImportOptions &options = {}) {
    return Tensor::adopt(fy_from_dlpack(managed, detail::address(to_c(options))));
}
inline Tensor from_dlpack_legacy(struct DLManagedTensor **managed,
                                 const DlpackImportOptions &options = {}) {
    return Tensor::adopt(fy_from_dlpack_legacy(managed, detail::address(to_c(options))));
}
inline Device device_from_dlpack(int device_type, int device_id) {
    return fy_device_from_dlpack(device_type, device_id);
}

/* ---- ferry/io.h ---- */

inline std::string format(const Tensor &x) {
    return detail::written(
        [&](char *text, size_t capacity) { return fy_format(x.get(), text, capacity); });
}
inline void print(const Tensor &x) { check(fy_print(x.get())); }
inline int error_errno() { return fy_error_errno(); }
inline Tensor load(Device device, const Text &path) {
    return Tensor::adopt(fy_load(device.get(), path.get()));
}
inline Tensor load_member(Device device, const Text &path, const Text &name) {
    return Tensor::adopt(fy_load_member(device.get(), path.get(), name.get()));
}
inline void save(const Text &path, const Tensor &x) { check(fy_save(path.get(), x.get())); }
inline File file_open(const Text &path) { return File::adopt(fy_file_open(path.get())); }
inline File file_map(const Text &path) { return File::adopt(fy_file_map(path.get())); }
inline void file_close(File &file) { file.reset(); }
inline MemberProperties file_member_info(const File &file, size_t index) {
    auto properties = detail::sized<fy_member_properties>();
    check(fy_file_member_info(file.get(), index, &properties));
    return from_c(properties);
}
inline Tensor file_read(const File &file, Device device, const Text &name) {
    return Tensor::adopt(fy_file_read(file.get(), device.get(), name.get()));
}
inline Tensor file_read_rows(const File &file, Device device, const Text &name, int64_t start,
                             int64_t stop) {
    return Tensor::adopt(fy_file_read_rows(file.get(), device.get(), name.get(), start, stop));
}

/* ---- ferry/kernel.h ---- */

inline Kernel elementwise_kernel(const Text &parameters, const Text &body, const Text &name,
                                 const KernelOptions &options = {}) {
    return Kernel::adopt(fy_elementwise_kernel(parameters.get(), body.get(), name.get(),
                                               detail::address(to_c(options))));
}
inline void kernel_run(const Kernel &kernel, const std::vector<Tensor> &arguments) {
    check(fy_kernel_run(kernel.get(), arguments.size(), detail::handles(arguments).data()));
}
inline Kernel reduction_kernel(const Text &parameters, const Reduction &reduction, const Text &name,
                               const KernelOptions &options = {}) {
    return Kernel::adopt(fy_reduction_kernel(parameters.get(), detail::address(to_c(reduction)),
                                             name.get(), detail::address(to_c(options))));
}
inline Tensor kernel_reduce(const Kernel &kernel, const Dims &axes, bool keepdims,
                            const std::vector<Tensor> &arguments) {
    return Tensor::adopt(fy_kernel_reduce(kernel.get(), axes, keepdims, arguments.size(),
                                          detail::handles(arguments).data()));
}
inline Kernel raw_kernel(const Text &parameters, const Text &body, const Text &name,
                         const KernelOptions &options = {}) {
    return Kernel::adopt(
        fy_raw_kernel(parameters.get(), body.get(), name.get(), detail::address(to_c(options))));
}
inline void kernel_launch(const Kernel &kernel, const Dims &groups, const Dims &group_size,
                          const std::vector<Tensor> &arguments) {
    check(fy_kernel_launch(kernel.get(), groups, group_size, arguments.size(),
                           detail::handles(arguments).data()));
}
inline Kernel cuda_kernel(const Text &source, const Text &name, const KernelOptions &options = {}) {
    return Kernel::adopt(fy_cuda_kernel(source.get(), name.get(), detail::address(to_c(options))));
}
inline void cuda_launch(const Kernel &kernel, const Dims &grid, const Dims &block,
                        size_t shared_bytes, const std::vector<Tensor> &arguments) {
    check(fy_cuda_launch(kernel.get(), grid, block, shared_bytes, arguments.size(),
                         detail::handles(arguments).data()));
}
inline void kernel_free(Kernel &kernel) { kernel.reset(); }
inline void device_check_user_kernels(Device device) {
    check(fy_device_check_user_kernels(device.get()));
}

/* ---- ferry/known.h ---- */

inline bool known_assign(const Tensor &x, const Dims &indices, const fy_known &source) {
    return fy_known_assign(x.get(), indices.size(), detail::data_or_null(indices), &source);
}
inline int known_operation(const Text &name) { return fy_known_operation(name.get()); }
inline Tensor from_known(const fy_known &value) { return Tensor::adopt(fy_from_known(&value)); }

/* ---- ferry/labels.h ---- */

struct LabelResult {
    Tensor labels;
    Tensor count;
};
inline LabelResult label(const Tensor &x, int axes, const LabelOptions &options = {}) {
    detail::Output<Tensor> labels;
    detail::Output<Tensor> count;
    detail::check_length("label", "options.structure", options.structure.size(),
                         axes == 1   ? 3
                         : axes == 2 ? 9
                                     : 27);
    check(fy_label(x.get(), axes, &labels.handle, &count.handle, detail::address(to_c(options))));
    return {labels.take(), count.take()};
}
inline Tensor label_sums(const Tensor &values, const Tensor &labels, int64_t last) {
    return Tensor::adopt(fy_label_sums(values.get(), labels.get(), last));
}
inline Tensor label_centers(const Tensor &weights, const Tensor &labels, int64_t last) {
    return Tensor::adopt(fy_label_centers(weights.get(), labels.get(), last));
}
struct DistanceTransformResult {
    Tensor distances;
    Tensor nearest;
};
inline DistanceTransformResult distance_transform(const Tensor &x, int axes,
                                                  const DistanceOptions &options = {}) {
    detail::Output<Tensor> distances;
    detail::Output<Tensor> nearest;
    detail::check_length("distance_transform", "options.spacing", options.spacing.size(), axes);
    check(fy_distance_transform(x.get(), axes, &distances.handle, &nearest.handle,
                                detail::address(to_c(options))));
    return {distances.take(), nearest.take()};
}

/* ---- ferry/linalg.h ---- */

inline std::string linalg_provider(Device device) {
    return detail::present(fy_linalg_provider(device.get()));
}
inline Tensor solve(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_solve(a.get(), b.get()));
}
inline Tensor solve_triangular(const Tensor &a, const Tensor &b,
                               const TriangularOptions &options = {}) {
    return Tensor::adopt(fy_solve_triangular(a.get(), b.get(), detail::address(to_c(options))));
}
inline Tensor inv(const Tensor &x) { return Tensor::adopt(fy_inv(x.get())); }
inline Tensor cholesky(const Tensor &x, bool upper = false) {
    return Tensor::adopt(fy_cholesky(x.get(), upper));
}
struct LuFactorResult {
    Tensor factors;
    Tensor pivots;
};
inline LuFactorResult lu_factor(const Tensor &x) {
    detail::Output<Tensor> factors;
    detail::Output<Tensor> pivots;
    check(fy_lu_factor(x.get(), &factors.handle, &pivots.handle));
    return {factors.take(), pivots.take()};
}
struct LuResult {
    Tensor factors;
    Tensor pivots;
};
inline LuResult lu(const Tensor &x) {
    detail::Output<Tensor> factors;
    detail::Output<Tensor> pivots;
    check(fy_lu(x.get(), &factors.handle, &pivots.handle));
    return {factors.take(), pivots.take()};
}
inline Tensor lu_solve(const Tensor &factors, const Tensor &pivots, const Tensor &b) {
    return Tensor::adopt(fy_lu_solve(factors.get(), pivots.get(), b.get()));
}
inline Tensor det(const Tensor &x) { return Tensor::adopt(fy_det(x.get())); }
struct SlogdetResult {
    Tensor sign;
    Tensor logarithm;
};
inline SlogdetResult slogdet(const Tensor &x) {
    detail::Output<Tensor> sign;
    detail::Output<Tensor> logarithm;
    check(fy_slogdet(x.get(), &sign.handle, &logarithm.handle));
    return {sign.take(), logarithm.take()};
}
inline Tensor matrix_power(const Tensor &x, int64_t exponent) {
    return Tensor::adopt(fy_matrix_power(x.get(), exponent));
}
struct QrResult {
    Tensor q;
    Tensor r;
};
inline QrResult qr(const Tensor &x, bool complete = false) {
    detail::Output<Tensor> q;
    detail::Output<Tensor> r;
    check(fy_qr(x.get(), complete, &q.handle, &r.handle));
    return {q.take(), r.take()};
}
struct SvdResult {
    Tensor u;
    Tensor values;
    Tensor vh;
};
inline SvdResult svd(const Tensor &x, bool full_matrices) {
    detail::Output<Tensor> u;
    detail::Output<Tensor> values;
    detail::Output<Tensor> vh;
    check(fy_svd(x.get(), full_matrices, &u.handle, &values.handle, &vh.handle));
    return {u.take(), values.take(), vh.take()};
}
inline Tensor svdvals(const Tensor &x) { return Tensor::adopt(fy_svdvals(x.get())); }
struct EighResult {
    Tensor values;
    Tensor vectors;
};
inline EighResult eigh(const Tensor &x) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> vectors;
    check(fy_eigh(x.get(), &values.handle, &vectors.handle));
    return {values.take(), vectors.take()};
}
inline Tensor eigvalsh(const Tensor &x) { return Tensor::adopt(fy_eigvalsh(x.get())); }
struct EigResult {
    Tensor values;
    Tensor vectors;
};
inline EigResult eig(const Tensor &x) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> vectors;
    check(fy_eig(x.get(), &values.handle, &vectors.handle));
    return {values.take(), vectors.take()};
}
inline Tensor eigvals(const Tensor &x) { return Tensor::adopt(fy_eigvals(x.get())); }
inline Tensor matrix_rank(const Tensor &x, const RankOptions &options = {}) {
    return Tensor::adopt(fy_matrix_rank(x.get(), detail::address(to_c(options))));
}
inline Tensor pinv(const Tensor &x, const RankOptions &options = {}) {
    return Tensor::adopt(fy_pinv(x.get(), detail::address(to_c(options))));
}
struct LstsqResult {
    Tensor solution;
    Tensor residuals;
    Tensor rank;
    Tensor values;
};
inline LstsqResult lstsq(const Tensor &a, const Tensor &b, const RankOptions &options = {}) {
    detail::Output<Tensor> solution;
    detail::Output<Tensor> residuals;
    detail::Output<Tensor> rank;
    detail::Output<Tensor> values;
    check(fy_lstsq(a.get(), b.get(), &solution.handle, &residuals.handle, &rank.handle,
                   &values.handle, detail::address(to_c(options))));
    return {solution.take(), residuals.take(), rank.take(), values.take()};
}
inline Tensor vector_norm(const Tensor &x, const Dims &axes = fy_all_axes(), double order = 2,
                          bool keepdims = false) {
    return Tensor::adopt(fy_vector_norm(x.get(), axes, order, keepdims));
}
inline Tensor matrix_norm(const Tensor &x, fy_matrix_norm_kind kind = FY_NORM_FROBENIUS,
                          bool keepdims = false) {
    return Tensor::adopt(fy_matrix_norm(x.get(), kind, keepdims));
}
inline Tensor diagonal(const Tensor &x, int64_t offset = 0) {
    return Tensor::adopt(fy_diagonal(x.get(), offset));
}
inline Tensor trace(const Tensor &x, int64_t offset = 0) {
    return Tensor::adopt(fy_trace(x.get(), offset));
}
inline Tensor outer(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_outer(a.get(), b.get()));
}
inline Tensor cross(const Tensor &a, const Tensor &b, int axis = -1) {
    return Tensor::adopt(fy_cross(a.get(), b.get(), axis));
}

/* ---- ferry/manipulate.h ---- */

inline Tensor concat(const std::vector<Tensor> &tensors, int axis = 0) {
    return Tensor::adopt(fy_concat(tensors.size(), detail::handles(tensors).data(), axis));
}
inline Tensor stack(const std::vector<Tensor> &tensors, int axis = 0) {
    return Tensor::adopt(fy_stack(tensors.size(), detail::handles(tensors).data(), axis));
}
inline std::vector<Tensor> broadcast_arrays(const std::vector<Tensor> &tensors) {
    detail::Outputs<Tensor> results(tensors.size());
    check(fy_broadcast_arrays(tensors.size(), detail::handles(tensors).data(),
                              results.handles.data()));
    return results.take();
}
inline std::vector<Tensor> meshgrid(const std::vector<Tensor> &vectors,
                                    fy_grid_order order = FY_GRID_XY) {
    detail::Outputs<Tensor> results(vectors.size());
    check(fy_meshgrid(vectors.size(), detail::handles(vectors).data(), order,
                      results.handles.data()));
    return results.take();
}
inline Tensor tile(const Tensor &x, const Dims &repetitions) {
    return Tensor::adopt(fy_tile(x.get(), repetitions));
}
inline Tensor repeat(const Tensor &x, const Tensor &counts, int axis) {
    return Tensor::adopt(fy_repeat(x.get(), counts.get(), axis));
}
inline Tensor roll(const Tensor &x, const Dims &shifts, const Dims &axes) {
    return Tensor::adopt(fy_roll(x.get(), shifts, axes));
}
inline Tensor tril(const Tensor &x, int64_t diagonal = 0) {
    return Tensor::adopt(fy_tril(x.get(), diagonal));
}
inline Tensor triu(const Tensor &x, int64_t diagonal = 0) {
    return Tensor::adopt(fy_triu(x.get(), diagonal));
}
inline Tensor pad(const Tensor &x, const Dims &before, const Dims &after,
                  fy_pad_mode mode = FY_PAD_ZEROS) {
    return Tensor::adopt(fy_pad(x.get(), before, after, mode));
}
inline Tensor pad_constant(const Tensor &x, const Dims &before, const Dims &after,
                           const Tensor &value) {
    return Tensor::adopt(fy_pad_constant(x.get(), before, after, value.get()));
}

/* ---- ferry/matmul.h ---- */

inline Tensor matmul(const Tensor &a, const Tensor &b) {
    return Tensor::adopt(fy_matmul(a.get(), b.get()));
}
inline Tensor matmul_with(const Tensor &a, const Tensor &b, const MatmulOptions &options = {}) {
    return Tensor::adopt(fy_matmul_with(a.get(), b.get(), detail::address(to_c(options))));
}
inline Tensor tensordot(const Tensor &a, const Tensor &b, const Dims &a_axes, const Dims &b_axes) {
    return Tensor::adopt(fy_tensordot(a.get(), b.get(), a_axes, b_axes));
}
inline Tensor vecdot(const Tensor &a, const Tensor &b, int axis = -1) {
    return Tensor::adopt(fy_vecdot(a.get(), b.get(), axis));
}
inline Tensor einsum(const std::vector<Tensor> &operands, const Text &subscripts) {
    return Tensor::adopt(
        fy_einsum(operands.size(), detail::handles(operands).data(), subscripts.get()));
}

/* ---- ferry/memory.h ---- */

inline MemoryStats memory_info(Device device) {
    auto stats = detail::sized<fy_memory_stats>();
    check(fy_memory_info(device.get(), &stats));
    return from_c(stats);
}
inline void memory_reset_peaks(Device device) { check(fy_memory_reset_peaks(device.get())); }
inline void memory_empty_cache(Device device) { check(fy_memory_empty_cache(device.get())); }
inline void memory_set_caching(Device device, bool enabled) {
    check(fy_memory_set_caching(device.get(), enabled));
}
inline void memory_set_limit(Device device, uint64_t bytes) {
    check(fy_memory_set_limit(device.get(), bytes));
}
inline std::string memory_summary(Device device) {
    return detail::written([&](char *text, size_t capacity) {
        return fy_memory_summary(device.get(), text, capacity);
    });
}
inline void release_caches(Device device) { check(fy_release_caches(device.get())); }

/* ---- ferry/morphology.h ---- */

inline Tensor minimum_filter(const Tensor &x, const Footprint &footprint,
                             const FilterOptions &options = {}) {
    detail::check_length("minimum_filter", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("minimum_filter", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_minimum_filter(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor maximum_filter(const Tensor &x, const Footprint &footprint,
                             const FilterOptions &options = {}) {
    detail::check_length("maximum_filter", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("maximum_filter", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_maximum_filter(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor rank_filter(const Tensor &x, const Footprint &footprint, int64_t rank,
                          const FilterOptions &options = {}) {
    detail::check_length("rank_filter", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("rank_filter", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_rank_filter(x.get(), to_c(footprint), rank, detail::address(to_c(options))));
}
inline Tensor median_filter(const Tensor &x, const Footprint &footprint,
                            const FilterOptions &options = {}) {
    detail::check_length("median_filter", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("median_filter", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_median_filter(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor grey_erosion(const Tensor &x, const Footprint &footprint,
                           const FilterOptions &options = {}) {
    detail::check_length("grey_erosion", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("grey_erosion", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(fy_grey_erosion(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor grey_dilation(const Tensor &x, const Footprint &footprint,
                            const FilterOptions &options = {}) {
    detail::check_length("grey_dilation", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("grey_dilation", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_grey_dilation(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor grey_opening(const Tensor &x, const Footprint &footprint,
                           const FilterOptions &options = {}) {
    detail::check_length("grey_opening", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("grey_opening", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(fy_grey_opening(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor grey_closing(const Tensor &x, const Footprint &footprint,
                           const FilterOptions &options = {}) {
    detail::check_length("grey_closing", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("grey_closing", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(fy_grey_closing(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor binary_erosion(const Tensor &x, const Footprint &footprint,
                             const BinaryOptions &options = {}) {
    detail::check_length("binary_erosion", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("binary_erosion", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_binary_erosion(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor binary_dilation(const Tensor &x, const Footprint &footprint,
                              const BinaryOptions &options = {}) {
    detail::check_length("binary_dilation", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("binary_dilation", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_binary_dilation(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor binary_opening(const Tensor &x, const Footprint &footprint,
                             const BinaryOptions &options = {}) {
    detail::check_length("binary_opening", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("binary_opening", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_binary_opening(x.get(), to_c(footprint), detail::address(to_c(options))));
}
inline Tensor binary_closing(const Tensor &x, const Footprint &footprint,
                             const BinaryOptions &options = {}) {
    detail::check_length("binary_closing", "footprint.members", footprint.members.size(),
                         detail::product(footprint.shape));
    detail::check_length("binary_closing", "footprint.heights", footprint.heights.size(),
                         detail::product(footprint.shape));
    return Tensor::adopt(
        fy_binary_closing(x.get(), to_c(footprint), detail::address(to_c(options))));
}

/* ---- ferry/nn.h ---- */

inline Tensor rms_norm(const Tensor &x, const NormalizationOptions &options = {}) {
    return Tensor::adopt(fy_rms_norm(x.get(), detail::address(to_c(options))));
}
inline Tensor layer_norm(const Tensor &x, const NormalizationOptions &options = {}) {
    return Tensor::adopt(fy_layer_norm(x.get(), detail::address(to_c(options))));
}
inline Tensor gelu(const Tensor &x, const GeluOptions &options = {}) {
    return Tensor::adopt(fy_gelu(x.get(), detail::address(to_c(options))));
}
inline Tensor silu(const Tensor &x) { return Tensor::adopt(fy_silu(x.get())); }
inline Tensor rotary(const Tensor &x, const RotaryOptions &options = {}) {
    return Tensor::adopt(fy_rotary(x.get(), detail::address(to_c(options))));
}
inline Tensor attention(const Tensor &queries, const Tensor &keys, const Tensor &values,
                        const AttentionOptions &options = {}) {
    return Tensor::adopt(
        fy_attention(queries.get(), keys.get(), values.get(), detail::address(to_c(options))));
}

/* ---- ferry/parallel.h ---- */

inline std::vector<Tensor> parallel_split(const Tensor &x, int axis,
                                          const std::vector<Device> &devices,
                                          const ParallelSplitOptions &options = {}) {
    detail::Outputs<Tensor> results(devices.size());
    detail::check_length("parallel_split", "options.shares", options.shares.size(), devices.size());
    check(fy_parallel_split(x.get(), axis, devices.size(), detail::handles(devices).data(),
                            results.handles.data(), detail::address(to_c(options))));
    return results.take();
}
inline std::vector<Tensor> parallel_broadcast(const Tensor &x, const std::vector<Device> &devices) {
    detail::Outputs<Tensor> results(devices.size());
    check(fy_parallel_broadcast(x.get(), devices.size(), detail::handles(devices).data(),
                                results.handles.data()));
    return results.take();
}
inline Tensor parallel_gather(const std::vector<Tensor> &parts, int axis, Device device) {
    return Tensor::adopt(
        fy_parallel_gather(parts.size(), detail::handles(parts).data(), axis, device.get()));
}
inline Tensor parallel_reduce(const std::vector<Tensor> &parts, fy_combiner combiner,
                              Device device) {
    return Tensor::adopt(
        fy_parallel_reduce(parts.size(), detail::handles(parts).data(), combiner, device.get()));
}
inline std::vector<Tensor> parallel_all_gather(const std::vector<Tensor> &parts, int axis) {
    detail::Outputs<Tensor> results(parts.size());
    check(fy_parallel_all_gather(parts.size(), detail::handles(parts).data(), axis,
                                 results.handles.data()));
    return results.take();
}
inline std::vector<Tensor> parallel_all_reduce(const std::vector<Tensor> &parts,
                                               fy_combiner combiner) {
    detail::Outputs<Tensor> results(parts.size());
    check(fy_parallel_all_reduce(parts.size(), detail::handles(parts).data(), combiner,
                                 results.handles.data()));
    return results.take();
}

/* ---- ferry/quantize.h ---- */

inline Tensor quantize(const Tensor &x, fy_quantization kind) {
    return Tensor::adopt(fy_quantize(x.get(), kind));
}
inline Tensor dequantize(const Tensor &blocks, fy_dtype dtype) {
    return Tensor::adopt(fy_dequantize(blocks.get(), dtype));
}
inline Tensor linear(const Tensor &x, const Tensor &weights, const LinearOptions &options = {}) {
    return Tensor::adopt(fy_linear(x.get(), weights.get(), detail::address(to_c(options))));
}

/* ---- ferry/random.h ---- */

inline Generator generator_global() { return Generator::adopt(fy_generator_global()); }
inline uint64_t seed(uint64_t seed) { return fy_seed(seed); }
inline uint64_t seed_from_entropy() { return fy_seed_from_entropy(); }
inline Generator generator_new(uint64_t seed) { return Generator::adopt(fy_generator_new(seed)); }
inline void generator_free(Generator &generator) { generator.reset(); }
inline GeneratorState generator_get_state(const Generator &generator) {
    auto state = detail::sized<fy_generator_state>();
    check(fy_generator_get_state(generator.get(), &state));
    return from_c(state);
}
inline void generator_set_state(const Generator &generator, const GeneratorState &state) {
    check(fy_generator_set_state(generator.get(), detail::address(to_c(state))));
}
inline Tensor random_uniform(const Generator &generator, Device device, fy_dtype dtype,
                             const Dims &shape) {
    return Tensor::adopt(fy_random_uniform(generator.get(), device.get(), dtype, shape));
}
inline Tensor random_normal(const Generator &generator, Device device, fy_dtype dtype,
                            const Dims &shape) {
    return Tensor::adopt(fy_random_normal(generator.get(), device.get(), dtype, shape));
}
inline Tensor random_integers(const Generator &generator, Device device, fy_dtype dtype,
                              const Dims &shape, int64_t low, int64_t high) {
    return Tensor::adopt(
        fy_random_integers(generator.get(), device.get(), dtype, shape, low, high));
}
inline Tensor random_integers_inclusive(const Generator &generator, Device device, fy_dtype dtype,
                                        const Dims &shape, const Tensor &lowest,
                                        const Tensor &highest) {
    return Tensor::adopt(fy_random_integers_inclusive(generator.get(), device.get(), dtype, shape,
                                                      lowest.get(), highest.get()));
}

/* ---- ferry/record.h ---- */

inline Recording record_begin(Device device) {
    return Recording::adopt(fy_record_begin(device.get()));
}
inline void record_end(const Recording &recording) { check(fy_record_end(recording.get())); }
inline void replay(const Recording &recording, int64_t count) {
    check(fy_replay(recording.get(), count));
}
inline void recording_free(Recording &recording) { recording.reset(); }
inline bool is_recording() { return fy_is_recording(); }

/* ---- ferry/reduce.h ---- */

inline Tensor sum(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_sum(x.get(), axes, keepdims));
}
inline Tensor prod(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_prod(x.get(), axes, keepdims));
}
inline Tensor min(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_min(x.get(), axes, keepdims));
}
inline Tensor max(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_max(x.get(), axes, keepdims));
}
inline Tensor argmin(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_argmin(x.get(), axes, keepdims));
}
inline Tensor argmax(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_argmax(x.get(), axes, keepdims));
}
inline Tensor mean(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_mean(x.get(), axes, keepdims));
}
inline Tensor var(const Tensor &x, const Dims &axes = fy_all_axes(), double correction = 0,
                  bool keepdims = false) {
    return Tensor::adopt(fy_var(x.get(), axes, correction, keepdims));
}
inline Tensor std(const Tensor &x, const Dims &axes = fy_all_axes(), double correction = 0,
                  bool keepdims = false) {
    return Tensor::adopt(fy_std(x.get(), axes, correction, keepdims));
}
inline Tensor any(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_any(x.get(), axes, keepdims));
}
inline Tensor all(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_all(x.get(), axes, keepdims));
}
inline Tensor count_nonzero(const Tensor &x, const Dims &axes = fy_all_axes(),
                            bool keepdims = false) {
    return Tensor::adopt(fy_count_nonzero(x.get(), axes, keepdims));
}

/* ---- ferry/resample.h ---- */

inline Tensor resize(const Tensor &x, const Dims &lengths, const ResizeOptions &options = {}) {
    return Tensor::adopt(fy_resize(x.get(), lengths, detail::address(to_c(options))));
}
inline Tensor spline_filter(const Tensor &x, size_t axes, int order,
                            const SplineOptions &options = {}) {
    return Tensor::adopt(fy_spline_filter(x.get(), axes, order, detail::address(to_c(options))));
}
inline Tensor sample(const Tensor &x, const Tensor &positions, int order,
                     const SplineOptions &options = {}) {
    return Tensor::adopt(
        fy_sample(x.get(), positions.get(), order, detail::address(to_c(options))));
}
inline Tensor warp_affine(const Tensor &x, const std::vector<double> &matrix, const Dims &lengths,
                          int order, const SplineOptions &options = {}) {
    detail::check_length("warp_affine", "matrix", matrix.size(),
                         lengths.size() * (lengths.size() + 1));
    return Tensor::adopt(fy_warp_affine(x.get(), detail::data_or_null(matrix), lengths, order,
                                        detail::address(to_c(options))));
}

/* ---- ferry/scan.h ---- */

inline Tensor cumulative_sum(const Tensor &x, int axis, bool include_initial = false) {
    return Tensor::adopt(fy_cumulative_sum(x.get(), axis, include_initial));
}
inline Tensor cumulative_prod(const Tensor &x, int axis, bool include_initial = false) {
    return Tensor::adopt(fy_cumulative_prod(x.get(), axis, include_initial));
}
inline Tensor cumulative_max(const Tensor &x, int axis) {
    return Tensor::adopt(fy_cumulative_max(x.get(), axis));
}
inline Tensor cumulative_min(const Tensor &x, int axis) {
    return Tensor::adopt(fy_cumulative_min(x.get(), axis));
}
inline Tensor diff(const Tensor &x, int64_t n = 1, int axis = -1, const DiffOptions &options = {}) {
    return Tensor::adopt(fy_diff(x.get(), n, axis, detail::address(to_c(options))));
}

/* ---- ferry/search.h ---- */

inline Tensor searchsorted(const Tensor &sorted, const Tensor &values,
                           const SearchsortedOptions &options = {}) {
    return Tensor::adopt(
        fy_searchsorted(sorted.get(), values.get(), detail::address(to_c(options))));
}
inline Tensor interp(const Tensor &x, const Tensor &points, const Tensor &values,
                     const InterpOptions &options = {}) {
    return Tensor::adopt(
        fy_interp(x.get(), points.get(), values.get(), detail::address(to_c(options))));
}
inline Tensor isin(const Tensor &x, const Tensor &set, bool invert = false) {
    return Tensor::adopt(fy_isin(x.get(), set.get(), invert));
}
inline Tensor nonzero(const Tensor &x) { return Tensor::adopt(fy_nonzero(x.get())); }
inline Tensor flatnonzero(const Tensor &x) { return Tensor::adopt(fy_flatnonzero(x.get())); }
inline Tensor unique_values(const Tensor &x) { return Tensor::adopt(fy_unique_values(x.get())); }
struct UniqueCountsResult {
    Tensor values;
    Tensor counts;
};
inline UniqueCountsResult unique_counts(const Tensor &x) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> counts;
    check(fy_unique_counts(x.get(), &values.handle, &counts.handle));
    return {values.take(), counts.take()};
}
struct UniqueInverseResult {
    Tensor values;
    Tensor inverse;
};
inline UniqueInverseResult unique_inverse(const Tensor &x) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> inverse;
    check(fy_unique_inverse(x.get(), &values.handle, &inverse.handle));
    return {values.take(), inverse.take()};
}
struct UniqueAllResult {
    Tensor values;
    Tensor indices;
    Tensor inverse;
    Tensor counts;
};
inline UniqueAllResult unique_all(const Tensor &x) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> indices;
    detail::Output<Tensor> inverse;
    detail::Output<Tensor> counts;
    check(fy_unique_all(x.get(), &values.handle, &indices.handle, &inverse.handle, &counts.handle));
    return {values.take(), indices.take(), inverse.take(), counts.take()};
}
inline Tensor histogram_by_edges(const Tensor &x, const Tensor &edges) {
    return Tensor::adopt(fy_histogram_by_edges(x.get(), edges.get()));
}
struct HistogramResult {
    Tensor counts;
    Tensor edges;
};
inline HistogramResult histogram(const Tensor &x, int64_t bins,
                                 const std::vector<double> &range = {}) {
    detail::check_length("histogram", "range", range.size(), 2);
    detail::Output<Tensor> counts;
    detail::Output<Tensor> edges;
    check(fy_histogram(x.get(), bins, detail::data_or_null(range), &counts.handle, &edges.handle));
    return {counts.take(), edges.take()};
}
inline Tensor bincount(const Tensor &x, const BincountOptions &options = {}) {
    return Tensor::adopt(fy_bincount(x.get(), detail::address(to_c(options))));
}

/* ---- ferry/shutdown.h ---- */

inline void shutdown() { check(fy_shutdown()); }

/* ---- ferry/signal.h ---- */

inline Tensor convolve(const Tensor &a, const Tensor &b, const ConvolveOptions &options = {}) {
    return Tensor::adopt(fy_convolve(a.get(), b.get(), detail::address(to_c(options))));
}
inline fy_convolve_method convolve_choice(const Tensor &a, const Tensor &b,
                                          const ConvolveOptions &options = {}) {
    fy_convolve_method method{};
    check(fy_convolve_choice(a.get(), b.get(), &method, detail::address(to_c(options))));
    return method;
}
struct LfilterResult {
    Tensor y;
    Tensor final;
};
inline LfilterResult lfilter(const Tensor &b, const Tensor &a, const Tensor &x, int axis = -1,
                             const LfilterOptions &options = {}) {
    detail::Output<Tensor> y;
    detail::Output<Tensor> final;
    check(fy_lfilter(b.get(), a.get(), x.get(), axis, &y.handle, &final.handle,
                     detail::address(to_c(options))));
    return {y.take(), final.take()};
}
struct SosfiltResult {
    Tensor y;
    Tensor final;
};
inline SosfiltResult sosfilt(const Tensor &sections, const Tensor &x, int axis = -1,
                             const LfilterOptions &options = {}) {
    detail::Output<Tensor> y;
    detail::Output<Tensor> final;
    check(fy_sosfilt(sections.get(), x.get(), axis, &y.handle, &final.handle,
                     detail::address(to_c(options))));
    return {y.take(), final.take()};
}
inline Tensor stft(const Tensor &x, const Tensor &window, int64_t hop,
                   const StftOptions &options = {}) {
    return Tensor::adopt(fy_stft(x.get(), window.get(), hop, detail::address(to_c(options))));
}
inline Tensor istft(const Tensor &spectra, const Tensor &window, int64_t hop,
                    const StftOptions &options = {}) {
    return Tensor::adopt(
        fy_istft(spectra.get(), window.get(), hop, detail::address(to_c(options))));
}

/* ---- ferry/softmax.h ---- */

inline Tensor softmax(const Tensor &x, int axis = -1) {
    return Tensor::adopt(fy_softmax(x.get(), axis));
}
inline Tensor log_softmax(const Tensor &x, int axis = -1) {
    return Tensor::adopt(fy_log_softmax(x.get(), axis));
}
inline Tensor logsumexp(const Tensor &x, const Dims &axes = fy_all_axes(), bool keepdims = false) {
    return Tensor::adopt(fy_logsumexp(x.get(), axes, keepdims));
}

/* ---- ferry/sort.h ---- */

inline Tensor sort(const Tensor &x, int axis = -1, bool descending = false) {
    return Tensor::adopt(fy_sort(x.get(), axis, descending));
}
inline Tensor argsort(const Tensor &x, int axis = -1, bool descending = false) {
    return Tensor::adopt(fy_argsort(x.get(), axis, descending));
}
struct TopKResult {
    Tensor values;
    Tensor indices;
};
inline TopKResult top_k(const Tensor &x, int64_t k, int axis = -1, bool largest = true) {
    detail::Output<Tensor> values;
    detail::Output<Tensor> indices;
    check(fy_top_k(x.get(), k, axis, largest, &values.handle, &indices.handle));
    return {values.take(), indices.take()};
}
inline Tensor lexsort(const std::vector<Tensor> &keys, int axis = -1) {
    return Tensor::adopt(fy_lexsort(keys.size(), detail::handles(keys).data(), axis));
}
inline Tensor partition(const Tensor &x, const std::vector<int64_t> &ranks, int axis = -1) {
    return Tensor::adopt(fy_partition(x.get(), ranks.size(), detail::data_or_null(ranks), axis));
}
inline Tensor argpartition(const Tensor &x, const std::vector<int64_t> &ranks, int axis = -1) {
    return Tensor::adopt(fy_argpartition(x.get(), ranks.size(), detail::data_or_null(ranks), axis));
}

/* ---- ferry/sparse.h ---- */

inline Sparse sparse_from_dense(const Tensor &x, const Tensor &threshold) {
    return Sparse::adopt(fy_sparse_from_dense(x.get(), threshold.get()));
}
inline Sparse sparse_from_positions(const Tensor &positions, const Dims &shape) {
    return Sparse::adopt(fy_sparse_from_positions(positions.get(), shape));
}
inline void sparse_free(Sparse &x) { x.reset(); }
inline Sparse sparse_retain(const Sparse &x) { return Sparse::adopt(fy_sparse_retain(x.get())); }
inline Sparse sparse_to(const Sparse &x, Device device) {
    return Sparse::adopt(fy_sparse_to(x.get(), device.get()));
}
inline Sparse sparse_reshape(const Sparse &x, const Dims &shape) {
    return Sparse::adopt(fy_sparse_reshape(x.get(), shape));
}
inline Tensor sparse_dense(const Sparse &x) { return Tensor::adopt(fy_sparse_dense(x.get())); }
inline Tensor sparse_positions(const Sparse &x) {
    return Tensor::adopt(fy_sparse_positions(x.get()));
}
inline Device sparse_device(const Sparse &x) { return fy_sparse_device(x.get()); }
inline Dims sparse_shape(const Sparse &x) { return detail::valid(fy_sparse_shape(x.get())); }
inline int64_t sparse_count(const Sparse &x) {
    return detail::not_negative(fy_sparse_count(x.get()));
}
inline double sparse_density(const Sparse &x) {
    return detail::not_negative(fy_sparse_density(x.get()));
}
inline double sparse_sparsity(const Sparse &x) {
    return detail::not_negative(fy_sparse_sparsity(x.get()));
}
inline int64_t sparse_nbytes(const Sparse &x) {
    return detail::not_negative(fy_sparse_nbytes(x.get()));
}
inline Tensor sparse_matmul(const Sparse &x, const Tensor &weights) {
    return Tensor::adopt(fy_sparse_matmul(x.get(), weights.get()));
}
inline Tensor sparse_conv1d(const Sparse &x, const Tensor &weights,
                            const ConvOptions &options = {}) {
    return Tensor::adopt(fy_sparse_conv1d(x.get(), weights.get(), detail::address(to_c(options))));
}
inline Tensor sparse_conv2d(const Sparse &x, const Tensor &weights,
                            const ConvOptions &options = {}) {
    return Tensor::adopt(fy_sparse_conv2d(x.get(), weights.get(), detail::address(to_c(options))));
}
inline Sparse sparse_conv1d_above(const Sparse &x, const Tensor &weights, const Tensor &threshold,
                                  const ConvOptions &options = {}) {
    return Sparse::adopt(fy_sparse_conv1d_above(x.get(), weights.get(), threshold.get(),
                                                detail::address(to_c(options))));
}
inline Sparse sparse_conv2d_above(const Sparse &x, const Tensor &weights, const Tensor &threshold,
                                  const ConvOptions &options = {}) {
    return Sparse::adopt(fy_sparse_conv2d_above(x.get(), weights.get(), threshold.get(),
                                                detail::address(to_c(options))));
}
inline Sparse sparse_max_pool1d(const Sparse &x, const Dims &window,
                                const PoolOptions &options = {}) {
    return Sparse::adopt(fy_sparse_max_pool1d(x.get(), window, detail::address(to_c(options))));
}
inline Sparse sparse_max_pool2d(const Sparse &x, const Dims &window,
                                const PoolOptions &options = {}) {
    return Sparse::adopt(fy_sparse_max_pool2d(x.get(), window, detail::address(to_c(options))));
}

/* ---- ferry/special.h ---- */

inline Tensor gamma(const Tensor &x) { return Tensor::adopt(fy_gamma(x.get())); }
inline Tensor gammaln(const Tensor &x) { return Tensor::adopt(fy_gammaln(x.get())); }
inline Tensor digamma(const Tensor &x) { return Tensor::adopt(fy_digamma(x.get())); }
inline Tensor erfc(const Tensor &x) { return Tensor::adopt(fy_erfc(x.get())); }
inline Tensor erfcx(const Tensor &x) { return Tensor::adopt(fy_erfcx(x.get())); }
inline Tensor ndtr(const Tensor &x) { return Tensor::adopt(fy_ndtr(x.get())); }
inline Tensor erfinv(const Tensor &y) { return Tensor::adopt(fy_erfinv(y.get())); }
inline Tensor ndtri(const Tensor &p) { return Tensor::adopt(fy_ndtri(p.get())); }
inline Tensor expit(const Tensor &x) { return Tensor::adopt(fy_expit(x.get())); }
inline Tensor logit(const Tensor &p) { return Tensor::adopt(fy_logit(p.get())); }
inline Tensor xlogy(const Tensor &x, const Tensor &y) {
    return Tensor::adopt(fy_xlogy(x.get(), y.get()));
}
inline Tensor i0(const Tensor &x) { return Tensor::adopt(fy_i0(x.get())); }
inline Tensor i1(const Tensor &x) { return Tensor::adopt(fy_i1(x.get())); }
inline Tensor i0e(const Tensor &x) { return Tensor::adopt(fy_i0e(x.get())); }
inline Tensor i1e(const Tensor &x) { return Tensor::adopt(fy_i1e(x.get())); }

/* ---- ferry/statistics.h ---- */

inline Tensor quantile(const Tensor &x, const std::vector<double> &fractions,
                       const Dims &axes = fy_all_axes(), const QuantileOptions &options = {}) {
    return Tensor::adopt(fy_quantile(x.get(), fractions.size(), detail::data_or_null(fractions),
                                     axes, detail::address(to_c(options))));
}
inline Tensor median(const Tensor &x, const Dims &axes = fy_all_axes(),
                     const QuantileOptions &options = {}) {
    return Tensor::adopt(fy_median(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nansum(const Tensor &x, const Dims &axes = fy_all_axes(),
                     const NanOptions &options = {}) {
    return Tensor::adopt(fy_nansum(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanprod(const Tensor &x, const Dims &axes = fy_all_axes(),
                      const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanprod(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanargmin(const Tensor &x, const Dims &axes = fy_all_axes(),
                        const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanargmin(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanargmax(const Tensor &x, const Dims &axes = fy_all_axes(),
                        const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanargmax(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanmin(const Tensor &x, const Dims &axes = fy_all_axes(),
                     const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanmin(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanmax(const Tensor &x, const Dims &axes = fy_all_axes(),
                     const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanmax(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanmean(const Tensor &x, const Dims &axes = fy_all_axes(),
                      const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanmean(x.get(), axes, detail::address(to_c(options))));
}
inline Tensor nanvar(const Tensor &x, const Dims &axes = fy_all_axes(), double correction = 0,
                     const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanvar(x.get(), axes, correction, detail::address(to_c(options))));
}
inline Tensor nanstd(const Tensor &x, const Dims &axes = fy_all_axes(), double correction = 0,
                     const NanOptions &options = {}) {
    return Tensor::adopt(fy_nanstd(x.get(), axes, correction, detail::address(to_c(options))));
}

/* ---- ferry/tensor.h ---- */

inline fy_scope scope_begin() { return fy_scope_begin(); }
inline void free(Tensor &x) { x.reset(); }
inline Tensor retain(const Tensor &x) { return Tensor::adopt(fy_retain(x.get())); }
inline Tensor bool_(bool value) { return Tensor::adopt(fy_bool(value)); }
inline Tensor int_(int64_t value) { return Tensor::adopt(fy_int(value)); }
inline Tensor uint(uint64_t value) { return Tensor::adopt(fy_uint(value)); }
inline Tensor float_(double value) { return Tensor::adopt(fy_float(value)); }
inline Tensor complex(double real, double imaginary) {
    return Tensor::adopt(fy_complex(real, imaginary));
}
inline fy_optional given(const Tensor &x) { return fy_given(x.get()); }
inline Device device_of(const Tensor &x) { return fy_device_of(x.get()); }
inline fy_dtype dtype_of(const Tensor &x) { return detail::not_zero(fy_dtype_of(x.get())); }
inline int ndim(const Tensor &x) { return detail::not_negative(fy_ndim(x.get())); }
inline Dims shape(const Tensor &x) { return detail::valid(fy_shape(x.get())); }
inline Dims strides(const Tensor &x) { return detail::valid(fy_strides(x.get())); }
inline int64_t dim(const Tensor &x, int axis) {
    return detail::not_negative(fy_dim(x.get(), axis));
}
inline int64_t size(const Tensor &x) { return detail::not_negative(fy_size(x.get())); }
inline int64_t nbytes(const Tensor &x) { return detail::not_negative(fy_nbytes(x.get())); }
inline bool is_contiguous(const Tensor &x) { return fy_is_contiguous(x.get()); }
inline fy_dtype result_type(const std::vector<Tensor> &tensors) {
    fy_dtype result{};
    check(fy_result_type(tensors.size(), detail::handles(tensors).data(), &result));
    return result;
}
inline void eval(const std::vector<Tensor> &tensors) {
    check(fy_eval(tensors.size(), detail::handles(tensors).data()));
}
inline void eval_all(Device device) { check(fy_eval_all(device.get())); }
inline bool is_ready(const Tensor &x) { return fy_is_ready(x.get()); }
inline bool is_pending(const Tensor &x) { return fy_is_pending(x.get()); }

/* ---- ferry/trace.h ---- */

inline Timer timer_start(Device device) { return Timer::adopt(fy_timer_start(device.get())); }
inline void timer_stop(const Timer &timer) { check(fy_timer_stop(timer.get())); }
inline void timer_finish(const Timer &timer) { check(fy_timer_finish(timer.get())); }
inline double timer_seconds(const Timer &timer) {
    double seconds{};
    check(fy_timer_seconds(timer.get(), &seconds));
    return seconds;
}
inline double timer_between(const Timer &first, const Timer &second) {
    double seconds{};
    check(fy_timer_between(first.get(), second.get(), &seconds));
    return seconds;
}
inline bool timer_poll(const Timer &timer) {
    bool passed{};
    check(fy_timer_poll(timer.get(), &passed));
    return passed;
}
inline void timer_free(Timer &timer) { timer.reset(); }
inline std::string generated_source(const Tensor &x) {
    return detail::written(
        [&](char *text, size_t capacity) { return fy_generated_source(x.get(), text, capacity); });
}

/* ---- ferry/transfer.h ---- */

inline Tensor from_host(Device device, fy_dtype dtype, const Dims &shape, const void *data) {
    return Tensor::adopt(fy_from_host(device.get(), dtype, shape, data));
}
inline Tensor from_host_default(fy_dtype dtype, const Dims &shape, const void *data) {
    return Tensor::adopt(fy_from_host_default(dtype, shape, data));
}
inline void read(const Tensor &x, void *data, size_t bytes) {
    check(fy_read(x.get(), data, bytes));
}
inline void write(const Tensor &x, const void *data, size_t bytes) {
    check(fy_write(x.get(), data, bytes));
}
inline void read_strided(const Tensor &x, void *data, size_t bytes, const Dims &strides) {
    check(fy_read_strided(x.get(), data, bytes, strides));
}
inline void write_strided(const Tensor &x, const void *data, size_t bytes, const Dims &strides) {
    check(fy_write_strided(x.get(), data, bytes, strides));
}
inline Transfer read_async(const Tensor &x, void *data, size_t bytes) {
    return Transfer::adopt(fy_read_async(x.get(), data, bytes));
}
inline Transfer write_async(const Tensor &x, const void *data, size_t bytes) {
    return Transfer::adopt(fy_write_async(x.get(), data, bytes));
}
inline bool transfer_poll(const Transfer &transfer) {
    bool done{};
    check(fy_transfer_poll(transfer.get(), &done));
    return done;
}
inline void transfer_wait(const Transfer &transfer) { check(fy_transfer_wait(transfer.get())); }
inline void transfer_free(Transfer &transfer) { transfer.reset(); }
inline Tensor element(const Tensor &x, const Dims &indices) {
    return Tensor::adopt(fy_element(x.get(), indices.size(), detail::data_or_null(indices)));
}
inline double item_float(const Tensor &x) {
    double value{};
    check(fy_item_float(x.get(), &value));
    return value;
}
inline int64_t item_int(const Tensor &x) {
    int64_t value{};
    check(fy_item_int(x.get(), &value));
    return value;
}
inline void assign(const Tensor &destination, const Tensor &source) {
    check(fy_assign(destination.get(), source.get()));
}
inline void assign_element(const Tensor &x, const Dims &indices, const Tensor &source) {
    check(fy_assign_element(x.get(), indices.size(), detail::data_or_null(indices), source.get()));
}
inline Tensor to(const Tensor &x, Device device) {
    return Tensor::adopt(fy_to(x.get(), device.get()));
}
inline Tensor to_as(const Tensor &x, Device device, fy_dtype dtype) {
    return Tensor::adopt(fy_to_as(x.get(), device.get(), dtype));
}
inline Tensor to_default(const Tensor &x) { return Tensor::adopt(fy_to_default(x.get())); }
inline Tensor copy(const Tensor &x) { return Tensor::adopt(fy_copy(x.get())); }
inline Tensor astype(const Tensor &x, fy_dtype dtype) {
    return Tensor::adopt(fy_astype(x.get(), dtype));
}

/* ---- ferry/tuning.h ---- */

inline size_t tuning_count(Device device) {
    return detail::not_zero(fy_tuning_count(device.get()));
}
inline void tuning_set(Device device, const Text &name, int64_t value) {
    check(fy_tuning_set(device.get(), name.get(), value));
}
inline void tuning_save(Device device, const Text &name, int64_t value) {
    check(fy_tuning_save(device.get(), name.get(), value));
}
inline void tuning_forget(Device device) { check(fy_tuning_forget(device.get())); }
inline std::string tuning_path(Device device) {
    return detail::written(
        [&](char *text, size_t capacity) { return fy_tuning_path(device.get(), text, capacity); });
}

/* ---- ferry/view.h ---- */

inline Tensor reshape(const Tensor &x, const Dims &shape) {
    return Tensor::adopt(fy_reshape(x.get(), shape));
}
inline Tensor slice(const Tensor &x, int axis, int64_t start, int64_t stop, int64_t step = 1) {
    return Tensor::adopt(fy_slice(x.get(), axis, start, stop, step));
}
inline Tensor select(const Tensor &x, int axis, int64_t index) {
    return Tensor::adopt(fy_select(x.get(), axis, index));
}
inline Tensor subscript(const Tensor &x, const std::vector<fy_range> &ranges) {
    return Tensor::adopt(fy_subscript(x.get(), ranges.size(), detail::data_or_null(ranges)));
}
inline Tensor view(const Tensor &x, const Text &subscript) {
    return Tensor::adopt(fy_view(x.get(), subscript.get()));
}
inline Tensor permute_dims(const Tensor &x, const Dims &axes) {
    return Tensor::adopt(fy_permute_dims(x.get(), axes));
}
inline Tensor transpose(const Tensor &x) { return Tensor::adopt(fy_transpose(x.get())); }
inline Tensor moveaxis(const Tensor &x, const Dims &source, const Dims &destination) {
    return Tensor::adopt(fy_moveaxis(x.get(), source, destination));
}
inline Tensor flip(const Tensor &x, const Dims &axes = fy_all_axes()) {
    return Tensor::adopt(fy_flip(x.get(), axes));
}
inline Tensor broadcast_to(const Tensor &x, const Dims &shape) {
    return Tensor::adopt(fy_broadcast_to(x.get(), shape));
}
inline Tensor as_strided(const Tensor &x, const Dims &shape, const Dims &strides,
                         const StridedOptions &options = {}) {
    return Tensor::adopt(fy_as_strided(x.get(), shape, strides, detail::address(to_c(options))));
}
inline bool is_writable(const Tensor &x) { return fy_is_writable(x.get()); }
inline bool same_origin(const Tensor &a, const Tensor &b) {
    return fy_same_origin(a.get(), b.get());
}
inline fy_overlap overlap_of(const Tensor &a, const Tensor &b) {
    return detail::not_negative(fy_overlap_of(a.get(), b.get()));
}
inline Dims broadcast_shapes(const Dims &a, const Dims &b) {
    fy_dims result{};
    check(fy_broadcast_shapes(a, b, &result));
    return result;
}
inline Tensor squeeze(const Tensor &x, const Dims &axes = fy_all_axes()) {
    return Tensor::adopt(fy_squeeze(x.get(), axes));
}
inline Tensor expand_dims(const Tensor &x, const Dims &axes) {
    return Tensor::adopt(fy_expand_dims(x.get(), axes));
}
inline Tensor reinterpret(const Tensor &x, fy_dtype dtype) {
    return Tensor::adopt(fy_reinterpret(x.get(), dtype));
}

} // namespace fy

#endif
