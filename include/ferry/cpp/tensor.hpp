/* Tensors: their operators, and their elements as C++'s types. */
#ifndef FERRY_CPP_TENSOR_HPP
#define FERRY_CPP_TENSOR_HPP

#include <ferry/cpp/adapters.hpp>

#include <complex>
#include <iosfwd>

namespace fy {

/* The element type that is laid out as T is. f16 and bf16 have none in C++17. */
template <typename T> constexpr fy_dtype dtype_for() {
    if constexpr (std::is_same_v<T, bool>) {
        return FY_BOOL;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        int doublings = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
        return static_cast<fy_dtype>((std::is_signed_v<T> ? FY_I8 : FY_U8) + doublings);
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return std::is_same_v<T, float> ? FY_F32 : FY_F64;
    } else if constexpr (std::is_same_v<T, std::complex<float>>) {
        return FY_C64;
    } else {
        static_assert(std::is_same_v<T, std::complex<double>>, "Ferry has no such element type");
        return FY_C128;
    }
}

/* Copies of a Tensor are the same tensor, and `const` protects the handle but not the elements. */
class Tensor : public Handle<fy_tensor, fy_free, fy_retain> {
public:
    Tensor() = default;
    Tensor(const Tensor &) = default;
    Tensor(Tensor &&) noexcept = default;
    ~Tensor() = default;

    /* `=` rebinds. It refuses a temporary, where `x.view("0") = y` would write nothing. */
    Tensor &operator=(const Tensor &) & = default;
    Tensor &operator=(Tensor &&) &noexcept = default;

    /* A number is a weak scalar. */
    template <typename T, detail::If<std::is_arithmetic_v<T>> = 0>
    Tensor(T number) : Tensor(adopt(weak(number))) {}
    template <typename T>
    Tensor(std::complex<T> number) : Tensor(adopt(fy_complex(number.real(), number.imag()))) {}

    static Tensor adopt(fy_tensor *handle) { return Tensor(Handle::adopt(handle)); }
    static Tensor share(const fy_tensor *handle) { return Tensor(Handle::share(handle)); }

    Device device() const { return fy_device_of(get()); }
    fy_dtype dtype() const { return detail::not_zero(fy_dtype_of(get())); }
    Dims shape() const { return detail::valid(fy_shape(get())); }
    int ndim() const { return detail::not_negative(fy_ndim(get())); }
    int64_t dim(int axis) const { return detail::not_negative(fy_dim(get(), axis)); }
    int64_t size() const { return detail::not_negative(fy_size(get())); }

    Tensor view(const Text &subscript) const { return adopt(fy_view(get(), subscript.get())); }
    Tensor reshape(const Dims &dims) const { return adopt(fy_reshape(get(), dims)); }
    Tensor astype(fy_dtype type) const { return adopt(fy_astype(get(), type)); }
    Tensor to(Device target) const { return adopt(fy_to(get(), target.get())); }
    Tensor copy() const { return adopt(fy_copy(get())); }
    void assign(const Tensor &source) const { check(fy_assign(get(), source.get())); }

    /* The elements in row-major order, converted as fy_astype would. These two wait. */
    template <typename T> std::vector<T> to_vector() const {
        using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
        std::vector<Stored> elements(static_cast<size_t>(size()));
        read_as(dtype_for<T>(), elements.data(), elements.size() * sizeof(Stored));
        if constexpr (std::is_same_v<T, bool>)
            return std::vector<bool>(elements.begin(), elements.end());
        else
            return elements;
    }

    template <typename T> T item() const {
        if (size() != 1)
            throw Error(FY_ERR_SHAPE,
                        "item: the tensor has " + std::to_string(size()) + " elements, not one");
        T element{};
        read_as(dtype_for<T>(), &element, sizeof element);
        return element;
    }

    /* The operators are NumPy's: `/` is true division, and `%` has the divisor's sign. */
    friend Tensor operator+(const Tensor &x) { return adopt(fy_positive(x.get())); }
    friend Tensor operator-(const Tensor &x) { return adopt(fy_negative(x.get())); }
    friend Tensor operator~(const Tensor &x) { return adopt(fy_bitwise_invert(x.get())); }
    friend Tensor operator!(const Tensor &x) { return adopt(fy_logical_not(x.get())); }
    friend Tensor operator+(const Tensor &a, const Tensor &b) { return a.with(fy_add, b); }
    friend Tensor operator-(const Tensor &a, const Tensor &b) { return a.with(fy_sub, b); }
    friend Tensor operator*(const Tensor &a, const Tensor &b) { return a.with(fy_mul, b); }
    friend Tensor operator/(const Tensor &a, const Tensor &b) { return a.with(fy_div, b); }
    friend Tensor operator%(const Tensor &a, const Tensor &b) { return a.with(fy_remainder, b); }
    friend Tensor operator&(const Tensor &a, const Tensor &b) { return a.with(fy_bitwise_and, b); }
    friend Tensor operator|(const Tensor &a, const Tensor &b) { return a.with(fy_bitwise_or, b); }
    friend Tensor operator^(const Tensor &a, const Tensor &b) { return a.with(fy_bitwise_xor, b); }
    friend Tensor operator<<(const Tensor &a, const Tensor &b) {
        return a.with(fy_bitwise_left_shift, b);
    }
    friend Tensor operator>>(const Tensor &a, const Tensor &b) {
        return a.with(fy_bitwise_right_shift, b);
    }
    friend Tensor operator==(const Tensor &a, const Tensor &b) { return a.with(fy_equal, b); }
    friend Tensor operator!=(const Tensor &a, const Tensor &b) { return a.with(fy_not_equal, b); }
    friend Tensor operator<(const Tensor &a, const Tensor &b) { return a.with(fy_less, b); }
    friend Tensor operator<=(const Tensor &a, const Tensor &b) { return a.with(fy_less_equal, b); }
    friend Tensor operator>(const Tensor &a, const Tensor &b) { return a.with(fy_greater, b); }
    friend Tensor operator>=(const Tensor &a, const Tensor &b) {
        return a.with(fy_greater_equal, b);
    }

    /* These write the elements, which copies and views see. */
    const Tensor &operator+=(const Tensor &other) const { return update("+=", *this + other); }
    const Tensor &operator-=(const Tensor &other) const { return update("-=", *this - other); }
    const Tensor &operator*=(const Tensor &other) const { return update("*=", *this * other); }
    const Tensor &operator/=(const Tensor &other) const { return update("/=", *this / other); }
    const Tensor &operator%=(const Tensor &other) const { return update("%=", *this % other); }
    const Tensor &operator&=(const Tensor &other) const { return update("&=", *this & other); }
    const Tensor &operator|=(const Tensor &other) const { return update("|=", *this | other); }
    const Tensor &operator^=(const Tensor &other) const { return update("^=", *this ^ other); }
    const Tensor &operator<<=(const Tensor &other) const { return update("<<=", *this << other); }
    const Tensor &operator>>=(const Tensor &other) const { return update(">>=", *this >> other); }

    friend std::ostream &operator<<(std::ostream &stream, const Tensor &x) {
        return stream << detail::written(
                   [&](char *text, size_t capacity) { return fy_format(x.get(), text, capacity); });
    }

private:
    explicit Tensor(Handle handle) : Handle(std::move(handle)) {}

    template <typename T> static fy_tensor *weak(T number) {
        if constexpr (std::is_same_v<T, bool>)
            return fy_bool(number);
        else if constexpr (std::is_floating_point_v<T>)
            return fy_float(static_cast<double>(number));
        else if constexpr (std::is_signed_v<T>)
            return fy_int(number);
        else
            return fy_uint(number);
    }

    Tensor with(decltype(fy_add) *operation, const Tensor &other) const {
        return adopt(operation(get(), other.get()));
    }

    /* As in NumPy, a result is not stored in a lower kind of type, which would truncate it.
     * Where nothing can be written, as in `Tensor total = 0`, that is the error to give. */
    const Tensor &update(const char *operation, const Tensor &result) const {
        fy_dtype from = result.dtype(), into = dtype();
        unsigned kinds = 0;
        for (fy_kind kind : {FY_KIND_BOOL, FY_KIND_UNSIGNED, FY_KIND_SIGNED, FY_KIND_REAL}) {
            kinds |= kind;
            if (fy_isdtype(into, kinds) && !fy_isdtype(from, kinds) && fy_is_writable(get()))
                throw Error(FY_ERR_TYPE, std::string(operation) + ": a result of type " +
                                             fy_dtype_name(from) + " cannot be stored in " +
                                             fy_dtype_name(into));
        }
        assign(result);
        return *this;
    }

    /* The cast may run on the host, as the device need not have the type. */
    void read_as(fy_dtype type, void *data, size_t bytes) const {
        Tensor cast = type == dtype() ? *this : adopt(fy_to_as(get(), fy_device_get("cpu"), type));
        check(fy_read(cast.get(), data, bytes));
    }
};

/* A copy of the values as a 1-d tensor, of the type that they have. */
template <typename T>
Tensor tensor(const std::vector<T> &values, Device device = fy_device_current()) {
    auto upload = [&](const void *data) {
        return Tensor::adopt(fy_from_host(device.get(), dtype_for<T>(), Dims(values.size()), data));
    };
    if constexpr (std::is_same_v<T, bool>)
        return upload(std::vector<unsigned char>(values.begin(), values.end()).data());
    else
        return upload(values.data());
}

/* The same in a shape, which they fill in row-major order. One dimension may be -1. */
template <typename T>
Tensor tensor(const std::vector<T> &values, const Dims &shape,
              Device device = fy_device_current()) {
    return tensor(values, device).reshape(shape);
}

template <typename T>
Tensor tensor(std::initializer_list<T> values, Device device = fy_device_current()) {
    return tensor(std::vector<T>(values), device);
}

template <typename T>
Tensor tensor(std::initializer_list<T> values, const Dims &shape,
              Device device = fy_device_current()) {
    return tensor(std::vector<T>(values), shape, device);
}

} // namespace fy

#endif
