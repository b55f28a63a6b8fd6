subroutine halve(x) bind(c)
  integer :: x
  !$omp target map(x)
  x = x / 2
  !$omp end target
end subroutine
