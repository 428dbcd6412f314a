/* The functions that take a callable. Its exceptions never pass through C: they are thrown again
 * from the call that it served, or dropped where there is no such call. */
#ifndef FERRY_CPP_CALLBACKS_HPP
#define FERRY_CPP_CALLBACKS_HPP

#include <ferry/cpp/tensor.hpp>

#include <atomic>
#include <functional>

namespace fy {

namespace detail {

template <typename Body> std::exception_ptr caught(Body body) noexcept {
    try {
        body();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

/* Keeps a callable for C, until the end of its last call. `Remove` makes C forget it. */
template <typename Signature, void (*Remove)()> class Slot {
public:
    using Held = std::shared_ptr<std::function<Signature>>;

    ~Slot() { Remove(); }

    Held replace(std::function<Signature> callable) {
        return exchange(callable ? std::make_shared<std::function<Signature>>(std::move(callable))
                                 : nullptr);
    }

    Held exchange(Held other) noexcept {
        lock();
        held_.swap(other);
        is_locked_ = false;
        return other;
    }

    Held get() noexcept {
        lock();
        Held held = held_;
        is_locked_ = false;
        return held;
    }

private:
    /* Some builds of MinGW have no std::mutex, and only a pointer is copied under it. */
    void lock() noexcept {
        while (is_locked_.exchange(true)) {
        }
    }

    std::atomic<bool> is_locked_{false};
    Held held_;
};

inline void remove_log_callback() { fy_set_log_callback(FY_LOG_WARNING, nullptr, nullptr); }
inline void remove_interrupt_check() { fy_set_interrupt_check(nullptr, nullptr); }
inline void remove_delay_notice() { fy_set_delay_notice(nullptr); }

/* A task for several threads, and what it threw on each. */
template <typename Body> struct Tasks {
    static fy_status run(size_t index, void *context) noexcept { return with(index, context); }

    template <typename... Arguments>
    static fy_status with(size_t index, void *context, Arguments... arguments) noexcept {
        Tasks &tasks = *static_cast<Tasks *>(context);
        tasks.thrown[index] = caught([&] { tasks.body(index, arguments...); });
        return tasks.thrown[index] ? fy_error_set(FY_ERR_ARGUMENT, "the task threw") : FY_OK;
    }

    /* If the caller's interrupt check has stopped the tasks, what they threw is only its echo. */
    void finish(fy_status status) const {
        for (const std::exception_ptr &exception : thrown)
            if (exception && status != FY_ERR_INTERRUPTED)
                std::rethrow_exception(exception);
        check(status);
    }

    Body &body;
    std::vector<std::exception_ptr> thrown;
};

} // namespace detail

/* ---- These three keep the callable until they are given another, or nullptr ---- */

/* Exceptions are dropped. */
inline void set_log_callback(fy_log_level level,
                             std::function<void(fy_log_level, std::string_view)> callback) {
    static detail::Slot<void(fy_log_level, std::string_view), detail::remove_log_callback> slot;
    fy_log_callback call = [](fy_log_level its_level, const char *message, void *) {
        if (auto held = slot.get())
            detail::caught([&] { (*held)(its_level, message); });
    };
    bool is_set = callback != nullptr;
    auto earlier = slot.replace(std::move(callback));
    fy_status status = fy_set_log_callback(level, is_set ? call : nullptr, nullptr);
    if (status != FY_OK)
        slot.exchange(std::move(earlier));
    check(status);
}

/* An exception stops the running call, which throws it in place of FY_ERR_INTERRUPTED. */
inline void set_interrupt_check(std::function<bool()> should_stop) {
    using Slot = detail::Slot<bool(), detail::remove_interrupt_check>;
    static thread_local Slot slot;
    fy_interrupt_check call = [](void *context) {
        bool stop = false;
        std::exception_ptr thrown;
        if (auto held = static_cast<Slot *>(context)->get())
            thrown = detail::caught([&] { stop = (*held)(); });
        if (stop || thrown)
            detail::interruption() = thrown;
        return stop || thrown;
    };
    bool is_set = should_stop != nullptr;
    slot.replace(std::move(should_stop));
    fy_set_interrupt_check(is_set ? call : nullptr, &slot);
}

/* Exceptions are dropped. */
inline void set_delay_notice(std::function<void()> notice) {
    static detail::Slot<void(), detail::remove_delay_notice> slot;
    void (*call)() = [] {
        if (auto held = slot.get())
            detail::caught([&] { (*held)(); });
    };
    bool is_set = notice != nullptr;
    slot.replace(std::move(notice));
    fy_set_delay_notice(is_set ? call : nullptr);
}

/* ---- Several devices. The exception of the first in the list that throws is the caller's ---- */

inline void parallel_run(const std::vector<Device> &devices,
                         const std::function<void(size_t index)> &task) {
    detail::Tasks<decltype(task)> tasks{task, std::vector<std::exception_ptr>(devices.size())};
    tasks.finish(
        fy_parallel_run(devices.size(), detail::handles(devices).data(), tasks.run, &tasks));
}

using ParallelFunction =
    std::function<std::vector<Tensor>(size_t index, const std::vector<Tensor> &inputs)>;

struct ParallelMapOptions {
    int axis{};
    std::vector<double> shares{};
    std::vector<Tensor> parameters{};
    std::vector<fy_combiner> combiners{};
    std::optional<Device> result_device{};
};

inline std::vector<Tensor> parallel_map(const std::vector<Device> &devices,
                                        const ParallelFunction &function,
                                        const std::vector<Tensor> &batches, size_t result_count = 1,
                                        const ParallelMapOptions &options = {}) {
    detail::check_length("parallel_map", "options.shares", options.shares.size(), devices.size());
    detail::check_length("parallel_map", "options.combiners", options.combiners.size(),
                         result_count);
    auto body = [&](size_t index, fy_tensor *const *handles, fy_tensor **results) {
        std::vector<Tensor> inputs(batches.size() + options.parameters.size());
        for (size_t i = 0; i < inputs.size(); i++)
            inputs[i] = Tensor::share(handles[i]);
        std::vector<Tensor> outputs = function(index, inputs);
        if (outputs.size() != result_count)
            throw Error(FY_ERR_ARGUMENT, "parallel_map: the function gave " +
                                             std::to_string(outputs.size()) + " results, not " +
                                             std::to_string(result_count));
        for (size_t i = 0; i < result_count; i++)
            results[i] = detail::present(fy_scope_adopt(fy_retain(outputs[i].get())));
    };
    using Tasks = detail::Tasks<decltype(body)>;
    Tasks tasks{body, std::vector<std::exception_ptr>(devices.size())};
    auto call = [](size_t index, fy_tensor *const *inputs, fy_tensor **results, void *context) {
        return Tasks::with(index, context, inputs, results);
    };
    std::vector<fy_tensor *> parameters = detail::handles(options.parameters);
    auto c = detail::sized<fy_parallel_map_options>();
    c.axis = options.axis;
    c.shares = detail::data_or_null(options.shares);
    c.parameter_count = parameters.size();
    c.parameters = parameters.data();
    c.combiners = detail::data_or_null(options.combiners);
    c.result_device = options.result_device ? options.result_device->get() : nullptr;
    detail::Outputs<Tensor> results(result_count);
    tasks.finish(fy_parallel_map(devices.size(), detail::handles(devices).data(), call, &tasks,
                                 batches.size(), detail::handles(batches).data(), result_count,
                                 results.handles.data(), &c));
    return results.take();
}

/* ---- Tensors over the caller's memory ---- */

struct WrapOptions {
    Dims strides{};
    size_t byte_offset{};
    bool read_only{};
    bool immutable{};
    std::function<void()> release{}; /* what it captures lasts until then; exceptions are dropped */
};

namespace detail {

template <typename Call>
Tensor wrap(const char *operation, const Dims &shape, const WrapOptions &options, Call call) {
    using Release = std::function<void()>;
    check_length(operation, "options.strides", options.strides.size(), shape.size());
    auto c = sized<fy_wrap_options>();
    c.strides = data_or_null(options.strides);
    c.byte_offset = options.byte_offset;
    c.read_only = options.read_only;
    c.immutable = options.immutable;
    if (options.release) {
        c.context = new Release(options.release);
        c.release = [](void *context) {
            std::unique_ptr<Release> release(static_cast<Release *>(context));
            caught([&] { (*release)(); });
        };
    }
    fy_tensor *handle = call(&c);
    if (!handle)
        delete static_cast<Release *>(c.context);
    return Tensor::adopt(handle);
}

} // namespace detail

inline Tensor wrap_host(fy_dtype dtype, const Dims &shape, void *data,
                        const WrapOptions &options = {}) {
    return detail::wrap("wrap_host", shape, options, [&](const fy_wrap_options *c) {
        return fy_wrap_host(dtype, shape, data, c);
    });
}

inline Tensor wrap_unified(Device device, fy_dtype dtype, const Dims &shape, void *data,
                           const WrapOptions &options = {}) {
    return detail::wrap("wrap_unified", shape, options, [&](const fy_wrap_options *c) {
        return fy_wrap_unified(device.get(), dtype, shape, data, c);
    });
}

inline Tensor wrap_native(Device device, fy_dtype dtype, const Dims &shape, void *memory,
                          const WrapOptions &options = {}) {
    return detail::wrap("wrap_native", shape, options, [&](const fy_wrap_options *c) {
        return fy_wrap_native(device.get(), dtype, shape, memory, c);
    });
}

} // namespace fy

#endif
