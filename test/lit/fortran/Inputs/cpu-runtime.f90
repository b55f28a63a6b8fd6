! Flang calls these functions of the GPU's runtime even where the device is a CPU.
integer function init() bind(c, name="__kmpc_target_init")
  !$omp declare target
  init = -1
end
subroutine deinit() bind(c, name="__kmpc_target_deinit")
  !$omp declare target
end
integer(8) function allocate_shared(bytes) bind(c, name="__kmpc_alloc_shared")
  !$omp declare target
  integer(8), value :: bytes
  interface
    integer(8) function c_malloc(bytes) bind(c, name="malloc")
      integer(8), value :: bytes
    end
  end interface
  allocate_shared = c_malloc(bytes)
end
subroutine free_shared() bind(c, name="__kmpc_free_shared")
  !$omp declare target
end
