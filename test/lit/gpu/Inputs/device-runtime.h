#ifdef __NVPTX__
#pragma omp begin declare target
__attribute__((weak)) int __kmpc_target_init(void *kernel, void *launch) { return -1; }
__attribute__((weak)) void __kmpc_target_deinit(void) {}
__attribute__((weak)) int __kmpc_get_hardware_thread_id_in_block(void) { return 0; }
#pragma omp end declare target
#endif
