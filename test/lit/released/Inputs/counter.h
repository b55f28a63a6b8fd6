#pragma omp declare target
extern int count;
int next(void);
#pragma omp end declare target
