/* How arguments reach the C functions, and how their results come back. */
#ifndef FERRY_CPP_ADAPTERS_HPP
#define FERRY_CPP_ADAPTERS_HPP

#include <ferry/cpp/base.hpp>

#include <array>
#include <optional>

namespace fy::detail {

/* ---- Arguments. What these return lasts until the end of the statement. ---- */

template <typename T> const T *address(const T &temporary) { return &temporary; }

template <typename Object> auto handles(const std::vector<Object> &objects) {
    std::vector<decltype(objects[0].get())> list(objects.size());
    for (size_t i = 0; i < list.size(); i++)
        list[i] = objects[i].get();
    return list;
}

/* An option that is empty is absent. */
inline const char *text_or_null(const std::string &text) {
    return text.empty() ? nullptr : Text::whole(text);
}

template <typename Operand> fy_optional given(const std::optional<Operand> &operand) {
    return operand ? fy_given(operand->get()) : fy_optional();
}

template <typename List> auto data_or_null(const List &list) {
    return list.size() == 0 ? nullptr : list.data();
}

template <typename T, size_t Length> void copy(const std::array<T, Length> &from, T (&to)[Length]) {
    for (size_t i = 0; i < Length; i++)
        to[i] = from[i];
}

/* For a list whose length C takes on trust. An empty one is NULL, which C judges. */
template <typename Length>
void check_length(const char *operation, const char *name, size_t length, Length wanted) {
    if (length != 0 && length != static_cast<size_t>(wanted))
        throw Error(FY_ERR_ARGUMENT, std::string(operation) + ": the length of " + name + " is " +
                                         std::to_string(length) + ", not " +
                                         std::to_string(wanted));
}

/* Unsigned, as C has yet to refuse dimensions that would overflow. */
inline uint64_t total(const Dims &dims) {
    uint64_t result = 0;
    for (int64_t length : dims)
        result += static_cast<uint64_t>(length);
    return result;
}

inline uint64_t product(const Dims &dims) {
    uint64_t result = 1;
    for (int64_t length : dims)
        result *= static_cast<uint64_t>(length);
    return result;
}

/* ---- Results ---- */

template <typename Struct> Struct sized() {
    Struct zeroed{};
    zeroed.size = sizeof zeroed;
    return zeroed;
}

inline std::string text_or_empty(const char *text) { return text ? text : ""; }

template <typename Number> Number not_negative(Number number) {
    if (number < 0)
        fail(fy_error_code());
    return number;
}

template <typename Number> Number not_zero(Number number) {
    if (number == 0)
        fail(fy_error_code());
    return number;
}

inline Dims valid(const fy_dims &dims) {
    not_negative(dims.count);
    return dims;
}

/* The whole text of a call that writes as snprintf does. It may grow between two calls. */
template <typename Writer> std::string written(Writer writer) {
    for (std::string text(1024, '\0');;) {
        size_t capacity = text.size() + 1;
        text.resize(static_cast<size_t>(not_negative(writer(text.data(), capacity))));
        if (text.size() < capacity)
            return text;
    }
}

/* A place for a new handle, which frees it if an exception comes before take(). */
template <typename Object> struct Output {
    Output() = default;
    Output(const Output &) = delete;
    Output &operator=(const Output &) = delete;
    ~Output() { typename Object::Deleter()(handle); }

    Object take() { return handle ? Object::adopt(std::exchange(handle, nullptr)) : Object(); }

    typename Object::Unique::pointer handle = nullptr;
};

/* The same for a list. */
template <typename Object> struct Outputs {
    explicit Outputs(size_t count) : handles(count) {}
    Outputs(const Outputs &) = delete;
    Outputs &operator=(const Outputs &) = delete;
    ~Outputs() {
        for (auto handle : handles)
            typename Object::Deleter()(handle);
    }

    std::vector<Object> take() {
        std::vector<Object> objects(handles.size());
        for (size_t i = 0; i < objects.size(); i++)
            objects[i] = Object::adopt(std::exchange(handles[i], nullptr));
        return objects;
    }

    std::vector<typename Object::Unique::pointer> handles;
};

} // namespace fy::detail

#endif
