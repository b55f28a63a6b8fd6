# spack repo add packaging/spack
repo:
  namespace: ompnames
