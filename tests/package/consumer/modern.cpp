// An application of the C++ interface.
#include <ferry/ferry.hpp>

int main() {
    fy::Tensor x = fy::tensor<float>({1, 2, 3}, fy::Device("cpu"));
    return fy::sum(2 * x + 1).item<float>() == 15 ? 0 : 1;
}
