/* The functions whose C prototypes do not say enough to generate them, such as how long a list is.
 * ci/cpp.py leaves out whatever the files beside generated.hpp define. */
#ifndef FERRY_CPP_IRREGULAR_HPP
#define FERRY_CPP_IRREGULAR_HPP

#include <ferry/cpp/generated.hpp>

namespace fy {

/* ---- Scopes, which only C's handles need ---- */

inline fy_tensor *scope_end(fy_scope scope, fy_tensor *keep = nullptr) {
    /* Only the error would tell a failure from having nothing to keep, so keep a number. */
    detail::present(fy_scope_end(scope, keep ? keep : fy_bool(true)));
    return keep;
}

template <typename C> C *scope_keep(fy_scope scope, C *handle) {
    return detail::present(fy_scope_keep(scope, handle));
}

template <typename C> C *scope_adopt(C *handle) { return detail::present(fy_scope_adopt(handle)); }

/* ---- Devices and memory ---- */

inline std::optional<std::string> backend_name(size_t index) {
    const char *name = fy_backend_name(index);
    return name ? std::optional<std::string>(name) : std::nullopt;
}

inline std::vector<int> cuda_architectures() {
    size_t count = 0;
    check(fy_cuda_architectures(nullptr, 0, &count));
    std::vector<int> architectures(count);
    check(fy_cuda_architectures(architectures.data(), architectures.size(), &count));
    return architectures;
}

/* get() is the address. */
using HostMemory = Handle<void, fy_host_free>;

inline HostMemory host_allocate(Device device, size_t bytes, const HostOptions &options = {}) {
    fy_host_options c = to_c(options);
    return HostMemory::adopt(fy_host_allocate(device.get(), bytes, &c));
}

inline void host_free(HostMemory &memory) { memory.reset(); }

struct TuningSetting {
    std::string name;
    std::string benchmarks;
    int64_t value{};
    int64_t usual{};
    int64_t saved{};
    std::vector<int64_t> candidates;
};

inline TuningSetting tuning_info(Device device, size_t index) {
    auto c = detail::sized<fy_tuning_setting>();
    check(fy_tuning_info(device.get(), index, &c));
    std::vector<int64_t> candidates(c.candidates, c.candidates + c.candidate_count);
    return {c.name, c.benchmarks, c.value, c.usual, c.saved, std::move(candidates)};
}

/* ---- Operations ---- */

inline std::vector<Tensor> unstack(const Tensor &x, int axis = 0) {
    detail::Outputs<Tensor> results(static_cast<size_t>(x.dim(axis)));
    check(fy_unstack(x.get(), axis, results.handles.size(), results.handles.data()));
    return results.take();
}

inline std::vector<fy_einsum_step> einsum_path(const std::vector<Tensor> &operands,
                                               const Text &subscripts) {
    std::vector<fy_einsum_step> steps(operands.size());
    check(fy_einsum_path(operands.size(), detail::handles(operands).data(), subscripts.get(),
                         steps.data()));
    steps.pop_back();
    return steps;
}

/* ---- Shortcuts for single elements, which give nothing where C gives false ---- */

inline std::optional<fy_known> known_at(const Tensor &x, const Dims &indices) {
    fy_known result{};
    bool found = fy_known_at(x.get(), indices.size(), indices.data(), &result);
    return found ? std::optional(result) : std::nullopt;
}

inline std::optional<fy_known> known_apply(int operation, const fy_known &a,
                                           const std::optional<fy_known> &b = {}) {
    fy_known result{};
    bool found = fy_known_apply(operation, &a, b ? &*b : nullptr, &result);
    return found ? std::optional(result) : std::nullopt;
}

/* ---- Files ---- */

/* Keys, each with its value. */
using Metadata = std::vector<std::pair<std::string, std::string>>;

struct SaveOptions {
    fy_file_format format{};
    bool compress{};
    Metadata metadata{};
};

/* fy::save_members(path, {{"weights", w}, {"bias", b}}) */
inline void save_members(const Text &path,
                         const std::vector<std::pair<std::string, Tensor>> &members,
                         const SaveOptions &options = {}) {
    std::vector<const char *> names, keys, values;
    std::vector<fy_tensor *> tensors;
    for (const auto &[name, x] : members) {
        names.push_back(Text::whole(name));
        tensors.push_back(x.get());
    }
    for (const auto &[key, value] : options.metadata) {
        keys.push_back(Text::whole(key));
        values.push_back(Text::whole(value));
    }
    auto c = detail::sized<fy_save_options>();
    c.format = options.format;
    c.compress = options.compress;
    c.metadata_count = keys.size();
    c.metadata_keys = keys.data();
    c.metadata_values = values.data();
    check(fy_save_members(path.get(), names.data(), tensors.size(), tensors.data(), &c));
}

struct FileProperties {
    fy_file_format format{};
    size_t member_count{};
    Metadata metadata;
};

inline FileProperties file_info(const File &file) {
    auto c = detail::sized<fy_file_properties>();
    check(fy_file_info(file.get(), &c));
    Metadata metadata(c.metadata_count);
    for (size_t i = 0; i < metadata.size(); i++)
        metadata[i] = {c.metadata_keys[i], c.metadata_values[i]};
    return {c.format, c.member_count, std::move(metadata)};
}

struct MetadataValue {
    fy_metadata_kind kind{};
    fy_dtype dtype{};
    int64_t integer{};
    double real{};
    std::string text; /* with any zeros that it holds */
    size_t length{};
};

inline MetadataValue file_metadata(const File &file, const Text &key, const Dims &position = {}) {
    auto c = detail::sized<fy_metadata_value>();
    check(fy_file_metadata(file.get(), key.get(), position, &c));
    std::string text = c.text ? std::string(c.text, c.length) : std::string();
    return {c.kind, c.dtype, c.integer, c.real, std::move(text), c.length};
}

} // namespace fy

#endif
