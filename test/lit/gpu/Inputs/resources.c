void blur(double *p) {
#pragma omp target teams map(p[0 : 64])
  {
    double tile[256];
#pragma omp parallel for
    for (int i = 0; i < 256; i++)
      tile[i] = p[i % 64] * i;
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      p[i] = tile[255 - i] + tile[i];
  }
}
void pick(double *p, int n) {
#pragma omp target teams distribute parallel for map(p[0 : 64])
  for (int i = 0; i < 64; i++) {
    volatile double own[SIZE];
    own[n] = p[i];
    p[i] = own[i % SIZE];
  }
}
int main(void) {}
