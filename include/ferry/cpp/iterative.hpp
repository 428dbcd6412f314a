/* The iterative solvers. What an operator or a monitor throws ends the solve, which throws it. */
#ifndef FERRY_CPP_ITERATIVE_HPP
#define FERRY_CPP_ITERATIVE_HPP

#include <ferry/cpp/callbacks.hpp>
#include <ferry/cpp/generated.hpp>

namespace fy {

namespace detail {

template <typename Body> fy_status interrupt_if_thrown(Body body) noexcept {
    std::exception_ptr thrown = caught(body);
    if (!thrown)
        return FY_OK;
    interruption() = thrown;
    return fy_error_set(FY_ERR_INTERRUPTED, "a callback threw");
}

} // namespace detail

/* A CSR matrix, a dense one, or a callable from a Tensor to a Tensor. It keeps what it is given. */
class Operator {
public:
    using Function = std::function<Tensor(const Tensor &x)>;

    Operator() = default;
    Operator(const Csr &a) : kept_(std::make_shared<Csr>(a)), c_(fy_operator_csr(a.get())) {}
    Operator(const Tensor &a)
        : kept_(std::make_shared<Tensor>(a)), c_(fy_operator_dense(a.get())) {}
    template <typename Callable, detail::If<std::is_invocable_r_v<Tensor, Callable &, Tensor>> = 0>
    Operator(Callable callable)
        : kept_(std::make_shared<Function>(std::move(callable))),
          c_(fy_operator_function(apply, kept_.get())) {}

    fy_operator get() const noexcept { return kept_ ? c_ : fy_operator(); }

private:
    static fy_tensor *apply(const fy_tensor *x, void *function) noexcept {
        fy_tensor *result = nullptr;
        detail::interrupt_if_thrown([&] {
            Tensor product = (*static_cast<Function *>(function))(Tensor::share(x));
            result = fy_scope_adopt(fy_retain(product.get()));
        });
        return result;
    }

    std::shared_ptr<void> kept_;
    fy_operator c_{};
};

inline Operator operator_csr(const Csr &a) { return a; }
inline Operator operator_dense(const Tensor &a) { return a; }
inline Operator operator_function(Operator::Function function) { return {std::move(function)}; }

struct IterativeOptions {
    std::optional<Tensor> start{};
    Operator preconditioner{};
    double relative_tolerance{};
    double absolute_tolerance{};
    int64_t max_steps{};
    int64_t restart{};
    int64_t check_every{};
    std::function<void(const Tensor &x, double residual)> monitor{}; /* `x` is empty for NULL */
};

/* Not converging throws nothing: see the report. */
struct IterativeResult {
    Tensor x;
    IterativeReport report;
};

namespace detail {

inline IterativeResult iterate(decltype(fy_cg) *solver, const Operator &a, const Tensor &b,
                               const IterativeOptions &options) {
    auto c = sized<fy_iterative_options>();
    c.start = given(options.start);
    c.preconditioner = options.preconditioner.get();
    c.relative_tolerance = options.relative_tolerance;
    c.absolute_tolerance = options.absolute_tolerance;
    c.max_steps = options.max_steps;
    c.restart = options.restart;
    c.check_every = options.check_every;
    if (options.monitor) {
        c.monitor_context = const_cast<IterativeOptions *>(&options);
        c.monitor = [](const fy_tensor *x, double residual, void *context) {
            const auto &monitor = static_cast<const IterativeOptions *>(context)->monitor;
            return interrupt_if_thrown([&] { monitor(x ? Tensor::share(x) : Tensor(), residual); });
        };
    }
    Output<Tensor> x;
    auto report = sized<fy_iterative_report>();
    check(solver(a.get(), b.get(), &x.handle, &report, &c));
    return {x.take(), from_c(report)};
}

} // namespace detail

inline IterativeResult cg(const Operator &a, const Tensor &b,
                          const IterativeOptions &options = {}) {
    return detail::iterate(fy_cg, a, b, options);
}

inline IterativeResult gmres(const Operator &a, const Tensor &b,
                             const IterativeOptions &options = {}) {
    return detail::iterate(fy_gmres, a, b, options);
}

} // namespace fy

#endif
