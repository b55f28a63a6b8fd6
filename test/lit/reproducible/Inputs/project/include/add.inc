#pragma omp target teams distribute parallel for reduction(+ : total)
for (int i = 0; i < 1; ++i)
  total += STEP;
