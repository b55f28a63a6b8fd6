#include <cstdio>

int floatDigits();
int doubleDigits();

int main() {
  int Float = floatDigits(), Double = doubleDigits();
  std::printf("binary digits: float %d, double %d\n", Float, Double);
  return Float != 24 || Double != 53;
}
