// One p-value in closed form, to measure what that costs to compile.
#include <ccc/ccc.hpp>

double one_p_value(const std::vector<double>& x, const std::vector<double>& y) { return ccc::p_value(x, y).p_value; }
