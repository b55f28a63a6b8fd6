// Preloaded, reports what a program really hands to libgomp.
#include <stdio.h>

void GOMP_offload_register_ver(unsigned version, void **host[], int type, void *device) {
  printf("%td %td\n", host[1] - host[0], (host[3] - host[2]) / 2);
}
void GOMP_offload_unregister_ver(unsigned version, void *host, int type, void *device) {}
