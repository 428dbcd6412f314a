/* Checks that throw. cmocka's leave by longjmp, which would skip the destructors under test. */
#ifndef TEST_CPP_CHECK_HPP
#define TEST_CPP_CHECK_HPP

#include <ferry/ferry.hpp>

#define CHECK(...) require(__LINE__, #__VA_ARGS__, __VA_ARGS__)

/* The statement throws a fy::Error with the code, whose message has the words. */
#define CHECK_FAILS(code, words, ...)                                                        \
    try {                                                                                    \
        __VA_ARGS__;                                                                         \
        require(__LINE__, "nothing was thrown", false);                                      \
    } catch (const fy::Error &error) {                                                       \
        require(__LINE__, error.what(), error.status() == code && has(error.what(), words)); \
    }

/* The statement lets out a Surprise with this number. */
#define CHECK_SURPRISE(expected, ...)                   \
    try {                                               \
        __VA_ARGS__;                                    \
        require(__LINE__, "nothing was thrown", false); \
    } catch (const Surprise &surprise) {                \
        CHECK(surprise.number == expected);             \
    }

/* An exception of the caller's own, which Ferry cannot know. */
struct Surprise {
    size_t number;
};

inline void require(int line, const char *text, bool holds) {
    if (!holds)
        throw std::logic_error("line " + std::to_string(line) + ": " + text);
}

inline bool has(std::string_view text, const char *words) {
    return text.find(words) != std::string_view::npos;
}

inline bool holds(const fy::Tensor &x, std::initializer_list<double> values) {
    return x.to_vector<double>() == std::vector<double>(values);
}

/* C refuses a handle of any kind once it has been freed. */
inline bool is_freed(void *handle) {
    fy::Scope scope;
    return fy_scope_keep(scope.get(), handle) == nullptr;
}

#endif
