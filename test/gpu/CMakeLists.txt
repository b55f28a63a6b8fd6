# The stand-ins for NVIDIA's driver and AMD's, each in a folder of its own.
add_custom_target(ompnames-stand-in)
function(add_stand_in library source folder)
  add_library(${library} MODULE EXCLUDE_FROM_ALL ${source})
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/${folder}")
  target_link_libraries(${library} PRIVATE ompnames-settings)
  add_dependencies(ompnames-stand-in ${library})
endfunction()

# The runtime wants every function that it knows to exist.
function(serve_by function)
  foreach(alias IN LISTS ARGN)
    target_link_options(${library} PRIVATE "LINKER:--defsym=${prefix}${alias}=${function}")
  endforeach()
endfunction()

set(library hsa-runtime64)
set(prefix hsa_)
add_stand_in(${library} StandInHsa.cpp stand-in-hsa)
serve_by(hsa_signal_store_relaxed signal_store_screlease)
serve_by(hsa_signal_load_scacquire signal_wait_scacquire)
# These have nothing to do.
serve_by(hsa_init amd_agents_allow_access amd_memory_unlock amd_register_system_event_handler
  code_object_destroy executable_create executable_destroy executable_freeze
  executable_iterate_symbols queue_destroy shut_down signal_destroy system_get_info)

set(library cuda)
set(prefix cu)
add_stand_in(${library} StandInCuda.cpp stand-in)
serve_by(cuMemAlloc MemAlloc_v2 MemAllocHost MemAllocHost_v2 MemAllocManaged MemAllocAsync)
serve_by(cuMemFree MemFree_v2 MemFreeHost MemFreeAsync)
serve_by(cuMemcpyHtoD MemcpyHtoDAsync MemcpyDtoH MemcpyDtoHAsync MemcpyDtoDAsync)
serve_by(cuModuleGetGlobal ModuleGetGlobal_v2)
serve_by(cuStreamCreate EventCreate DevicePrimaryCtxRetain)
serve_by(cuDeviceGet CtxGetDevice DeviceCanAccessPeer)
# These have nothing to do.
serve_by(cuInit CtxSetCurrent CtxSetLimit DeviceGetUuid DevicePrimaryCtxRelease
  DevicePrimaryCtxRelease_v2 DevicePrimaryCtxSetFlags DevicePrimaryCtxSetFlags_v2 EventDestroy
  EventQuery EventRecord EventSynchronize FuncSetAttribute StreamDestroy StreamQuery
  StreamSynchronize StreamWaitEvent)
serve_by(refuse CtxEnablePeerAccess DeviceGetName DeviceTotalMem DeviceTotalMem_v2
  MemAddressFree MemAddressReserve MemCreate MemGetInfo MemGetInfo_v2
  MemMap MemRelease MemSetAccess MemUnmap MemcpyPeerAsync MemsetD8Async MemsetD16Async
  MemsetD32Async MemsetD2D8Async MemsetD2D16Async MemsetD2D32Async
  OccupancyMaxPotentialBlockSize StreamAddCallback EventElapsedTime MemPrefetchAsync
  OccupancyMaxActiveBlocksPerMultiprocessor PointerGetAttribute)
