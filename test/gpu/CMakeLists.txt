# The stand-in for NVIDIA's driver, as test/stand-in/libcuda.so.
add_library(ompnames-stand-in MODULE StandInDriver.cpp)
set_target_properties(ompnames-stand-in PROPERTIES OUTPUT_NAME cuda
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/stand-in")
target_link_libraries(ompnames-stand-in PRIVATE ompnames-settings)
set_target_properties(ompnames-stand-in PROPERTIES EXCLUDE_FROM_ALL ON)

# The runtime wants every function that it knows to exist.
function(serve_by function)
  foreach(alias IN LISTS ARGN)
    target_link_options(ompnames-stand-in PRIVATE "LINKER:--defsym=cu${alias}=${function}")
  endforeach()
endfunction()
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
