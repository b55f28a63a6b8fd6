int plain(int i) {
#pragma omp target map(i)
  i += 2;
  return i;
}

int postfix(int i, int j) {
#pragma omp target map(i)
  i += j++;
  return i;
}
