! Flang calls these two of the GPU's runtime even where the device is a CPU.
integer function init() bind(c, name="__kmpc_target_init")
  !$omp declare target
  init = -1
end
subroutine deinit() bind(c, name="__kmpc_target_deinit")
  !$omp declare target
end
