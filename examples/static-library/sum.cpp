extern "C" int sumUpTo(int Last) {
  int Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int Number = 1; Number <= Last; ++Number)
    Sum += Number;
  return Sum;
}
