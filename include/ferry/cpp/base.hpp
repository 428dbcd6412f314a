/* Errors, the owner of a handle, and the types of arguments: text, devices and dimensions. */
#ifndef FERRY_CPP_BASE_HPP
#define FERRY_CPP_BASE_HPP

#include <ferry/ferry.h>

#include <exception>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace fy {

/* what() is the message, such as "matmul: ...". */
class Error : public std::runtime_error {
public:
    Error(fy_status status, const std::string &message, int error_number = 0)
        : std::runtime_error(message), status_(status), error_number_(error_number) {}

    fy_status status() const noexcept { return status_; }
    int error_number() const noexcept { return error_number_; } /* as fy_error_errno gave it */

private:
    fy_status status_;
    int error_number_;
};

namespace detail {

template <bool Condition> using If = std::enable_if_t<Condition, int>;

template <typename T> constexpr bool is_text = std::is_convertible_v<const T &, std::string_view>;

template <typename T>
constexpr bool
    is_integer = (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T>;

/* What a callback threw on this thread, on its way round the C call that it stopped. */
inline std::exception_ptr &interruption() {
    static thread_local std::exception_ptr thrown;
    return thrown;
}

[[noreturn]] inline void fail(fy_status status) {
    if (status == FY_ERR_INTERRUPTED && interruption())
        std::rethrow_exception(std::exchange(interruption(), nullptr));
    if (status == FY_OK)
        throw Error(FY_ERR_ARGUMENT, "the handle is NULL");
    throw Error(status, fy_error_message(), fy_error_errno());
}

template <typename T> T *present(T *pointer) {
    if (!pointer)
        fail(fy_error_code());
    return pointer;
}

} // namespace detail

/* Throws the error of a C call that has failed. */
inline void check(fy_status status) {
    if (status != FY_OK)
        detail::fail(status);
}

/* Owns a C handle together with its copies. `Retain` is given for the kinds that scopes own. */
template <typename C, void (*Free)(C *), auto Retain = nullptr> class Handle {
public:
    /* A new handle from C, which is freed unless it is passed on. */
    struct Deleter {
        void operator()(C *handle) const noexcept { Free(handle); }
    };
    using Unique = std::unique_ptr<C, Deleter>;

    /* Holds nothing, as one that has been moved from. */
    Handle() = default;

    /* Takes over the result of a C call, from its scope if it is a value. NULL throws its error. */
    static Handle adopt(C *handle) {
        Unique given(detail::present(handle));
        if constexpr (std::is_null_pointer_v<decltype(Retain)>)
            return Handle(std::move(given));
        else
            return share(handle);
    }

    /* The same value, whose C handle stays the caller's or its scope's. */
    static Handle share(const C *handle) { return Handle(Unique(detail::present(Retain(handle)))); }

    /* The C handle, borrowed. It throws if there is none: C would blame an older error. */
    C *get() const {
        if (!has_value())
            throw Error(FY_ERR_ARGUMENT, "the object is empty: never set, moved from, or freed");
        return handle_.get();
    }

    bool has_value() const noexcept { return handle_ != nullptr; }
    void reset() noexcept { handle_.reset(); }

private:
    explicit Handle(Unique handle) : handle_(std::move(handle)) {}

    std::shared_ptr<C> handle_;
};

/* A parameter that takes a literal, a string, a string_view or a filesystem::path. */
class Text {
public:
    template <typename String, detail::If<detail::is_text<String>> = 0> Text(const String &text) {
        if constexpr (std::is_pointer_v<String> || std::is_null_pointer_v<String>)
            if (text == nullptr)
                throw Error(FY_ERR_ARGUMENT, "the text is NULL");
        text_ = std::string_view(text);
    }

    template <typename Path, typename = decltype(std::declval<const Path &>().u8string())>
    Text(const Path &path) {
        for (auto unit : path.u8string())
            text_ += static_cast<char>(unit);
    }

    const char *get() const { return whole(text_); }

    /* C would stop at a zero, and so might open another file than was named. */
    static const char *whole(const std::string &text) {
        if (text.find('\0') != std::string::npos)
            throw Error(FY_ERR_ARGUMENT, "the text has a zero byte in it");
        return text.c_str();
    }

private:
    std::string text_;
};

/* A device, from its name or its C handle. It owns nothing, and is valid until fy::shutdown. */
class Device {
public:
    template <typename Name, detail::If<detail::is_text<Name>> = 0>
    Device(const Name &name) : Device(fy_device_get(Text(name).get())) {}

    /* A template, so that the shape {0} is not taken for a null pointer. */
    template <typename C, detail::If<std::is_same_v<C, fy_device>> = 0>
    Device(C *handle) : handle_(detail::present(handle)) {}

    fy_device *get() const noexcept { return handle_; }
    std::string name() const { return detail::present(fy_device_name(handle_)); }

    friend bool operator==(Device a, Device b) noexcept { return a.handle_ == b.handle_; }
    friend bool operator!=(Device a, Device b) noexcept { return a.handle_ != b.handle_; }

private:
    fy_device *handle_;
};

/* A shape or a list of axes: one integer, braces, or a container. C takes it as a fy_dims. */
struct Dims : fy_dims {
    /* Any integer, where braces would refuse to narrow a size_t. */
    struct Entry {
        template <typename T, detail::If<detail::is_integer<T>> = 0>
        Entry(T number) : value(static_cast<int64_t>(number)) {}
        int64_t value;
    };

    Dims() : fy_dims() {}
    Dims(const fy_dims &dims) : fy_dims(dims) {}
    Dims(std::initializer_list<Entry> entries) : Dims() {
        for (Entry entry : entries)
            push_back(entry);
    }
    template <typename T, detail::If<detail::is_integer<T>> = 0> Dims(T number) : Dims() {
        push_back(number);
    }
    template <typename List, detail::If<detail::is_integer<typename List::value_type> &&
                                        !detail::is_text<List>> = 0>
    Dims(const List &list) : Dims() {
        for (Entry entry : list)
            push_back(entry);
    }

    void push_back(Entry entry) {
        if (count < 0 || count >= FY_MAX_RANK)
            throw Error(FY_ERR_SHAPE, "a list of dimensions has at most " +
                                          std::to_string(FY_MAX_RANK) + " values");
        values[count++] = entry.value;
    }

    /* fy::all_axes() has no entries to look at. */
    size_t size() const noexcept {
        return count < 0 || count > FY_MAX_RANK ? 0 : static_cast<size_t>(count);
    }
    const int64_t *data() const noexcept { return values; }
    const int64_t *begin() const noexcept { return values; }
    const int64_t *end() const noexcept { return values + size(); }
    operator std::vector<int64_t>() const { return {begin(), end()}; }

    /* A negative index counts from the last, as an axis does. */
    int64_t operator[](Entry index) const { return values[place_of(index.value)]; }
    int64_t &operator[](Entry index) { return values[place_of(index.value)]; }

    friend bool operator==(const Dims &a, const Dims &b) noexcept {
        bool same = a.count == b.count;
        for (size_t i = 0; same && i < a.size(); i++)
            same = a.values[i] == b.values[i];
        return same;
    }
    friend bool operator!=(const Dims &a, const Dims &b) noexcept { return !(a == b); }

private:
    int64_t place_of(int64_t index) const {
        int64_t length = static_cast<int64_t>(size());
        if (index < -length || index >= length)
            throw Error(FY_ERR_INDEX, "index " + std::to_string(index) + " is outside a list of " +
                                          std::to_string(length) + " dimensions");
        return index < 0 ? index + length : index;
    }
};

/* A list of bools, from braces or a vector<bool>, whose packed bits C cannot read. */
class Flags {
public:
    Flags() = default;
    Flags(std::initializer_list<bool> flags) : bytes_(flags.begin(), flags.end()) {}
    Flags(const std::vector<bool> &flags) : bytes_(flags.begin(), flags.end()) {}

    size_t size() const noexcept { return bytes_.size(); }
    const bool *data() const noexcept { return reinterpret_cast<const bool *>(bytes_.data()); }

private:
    std::vector<unsigned char> bytes_;
};

/* Makes a device the thread's current one until the end of the block. */
class DeviceScope {
public:
    explicit DeviceScope(Device device) { check(fy_device_push(device.get())); }
    DeviceScope(const DeviceScope &) = delete;
    DeviceScope &operator=(const DeviceScope &) = delete;
    ~DeviceScope() { fy_device_pop(); }
};

/* A scope until the end of the block, for the handles of C calls. C++'s objects need none. */
class Scope {
public:
    Scope() = default;
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope() { fy_scope_end(scope_, nullptr); }

    fy_scope get() const noexcept { return scope_; }

private:
    fy_scope scope_ = fy_scope_begin();
};

} // namespace fy

#endif
