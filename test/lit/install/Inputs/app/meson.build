project('app', 'c')

offload = ['-fopenmp', '-fopenmp-targets=x86_64-pc-linux-gnu']
executable('app', 'main.c', c_args: offload, link_args: offload)
