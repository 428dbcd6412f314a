<abi-corpus version='2.1' architecture='elf-amd-x86_64'>
<elf-variable-symbols>
<elf-symbol name='to_fy_abs' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_acos' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_acosh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_add' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_all_axes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_any' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_arange' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_arange_int' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_arange_uint' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_argmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_argmin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_argpartition' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_argsort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_as_strided' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_asin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_asinh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_assign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_assign_element' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_astype' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_atan' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_atan2' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_atanh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_attention' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_avg_pool1d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_avg_pool2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_backend_check' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_backend_name' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_binary_closing' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_binary_dilation' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_binary_erosion' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_binary_opening' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bincount' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_and' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_invert' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_left_shift' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_or' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_right_shift' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bitwise_xor' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_bool' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_broadcast_arrays' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_broadcast_shapes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_broadcast_to' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cache_clear' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cache_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_can_cast' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cbrt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ceil' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cg' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cholesky' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_clip' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_complex' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_concat' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_configure' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_conj' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_conv1d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_conv2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_conv_provider' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_convolve' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_convolve_choice' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_copy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_copysign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_correlate' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cos' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cosh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_count_nonzero' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cross' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_add' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_astype' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_columns' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_dense' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_device' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_diagonal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_dtype' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_from_arrays' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_from_coo' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_from_dense' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_from_diagonals' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_load' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_matmul' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_nbytes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_product' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_retain' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_rows' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_scale' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_shape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_starts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_sub' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_sum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_to' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_transpose' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_values' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_csr_with_values' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_architectures' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_compute_capability' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_device_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_is_available' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_kernel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cuda_launch' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cumulative_max' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cumulative_min' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cumulative_prod' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_cumulative_sum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_default_float' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dequantize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_det' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_at' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_check_user_kernels' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_counters' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_current' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_default' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_from_dlpack' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_from_opencl' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_get' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_name' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_native' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_of' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_poll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_pop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_push' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_device_set_current' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_diagonal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_diff' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_digamma' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dim' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dims_from' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_distance_transform' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_div' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dtype_name' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dtype_of' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_dtype_size' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eig' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eigh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eigvals' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eigvalsh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_einsum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_einsum_path' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_element' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_elementwise_kernel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_empty' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_empty_like' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_equal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_erf' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_erfc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_erfcx' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_erfinv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_error_clear' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_error_code' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_error_errno' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_error_message' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_error_set' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eval' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eval_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_exp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_exp2' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_expand_dims' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_expit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_expm1' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_eye' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fft_provider' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fftfreq' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fftn' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fftshift' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_close' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_map' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_member_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_metadata' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_open' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_read' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_file_read_rows' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_finfo' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_flatnonzero' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_flip' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_float' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_floor' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_floor_divide' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fmin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_fmod' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_format' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_frexp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_from_dlpack' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_from_dlpack_legacy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_from_host' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_from_host_default' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_from_known' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_full' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_full_like' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gamma' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gammaln' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gather' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gaussian_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gcd' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gelu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generated_source' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generator_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generator_get_state' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generator_global' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generator_new' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_generator_set_state' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_given' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_gmres' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_greater' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_greater_equal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_grey_closing' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_grey_dilation' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_grey_erosion' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_grey_opening' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_heaviside' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_hfft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_histogram' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_histogram_by_edges' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_host_allocate' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_host_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_hypot' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_i0' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_i0e' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_i1' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_i1e' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ifft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ifftn' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ifftshift' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ihfft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_iinfo' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_imag' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_int' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_interp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_inv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_irfft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_irfftn' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_contiguous' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_cpu_forced' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_deterministic' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_pending' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_ready' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_recording' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_is_writable' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isclose' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isdtype' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isfinite' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isinf' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_isnan' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_istft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_item_float' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_item_int' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_kernel_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_kernel_launch' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_kernel_reduce' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_kernel_run' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_known_apply' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_known_assign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_known_at' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_known_operation' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_label' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_label_centers' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_label_sums' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_laplace' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_layer_norm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lcm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ldexp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_less' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_less_equal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lexsort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lfilter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_linalg_provider' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_linear' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_linspace' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_load' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_load_member' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_log' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_log10' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_log1p' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_log2' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_log_softmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logaddexp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logaddexp2' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logb' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logical_and' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logical_not' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logical_or' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logical_xor' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_logsumexp' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lstsq' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lu_factor' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_lu_solve' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_make_complex' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_matmul' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_matmul_with' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_matrix_norm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_matrix_power' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_matrix_rank' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_max' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_max_pool1d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_max_pool2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_maximum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_maximum_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_mean' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_median' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_median_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_empty_cache' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_reset_peaks' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_set_caching' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_set_limit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_memory_summary' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_meshgrid' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_min' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_minimum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_minimum_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_modf' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_moveaxis' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_mul' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nan_to_num' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanargmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanargmin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanmean' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanmin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanprod' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanstd' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nansum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nanvar' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nbytes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ndim' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ndtr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ndtri' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_negative' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nextafter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_nonzero' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_not_equal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ones' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_ones_like' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_operator_csr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_operator_dense' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_operator_function' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_outer' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_overlap_of' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_pad' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_pad_constant' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_all_gather' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_all_reduce' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_broadcast' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_gather' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_map' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_reduce' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_run' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_parallel_split' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_partition' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_permute_dims' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_pin_memory' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_pinv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_positive' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_pow' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_prepare' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_prewitt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_print' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_prod' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_promote_types' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_put' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_put_along_axis' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_put_masked' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_qr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_quantile' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_quantize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_choice' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_from' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_integers' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_integers_inclusive' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_normal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_permutation' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_shuffle' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_random_uniform' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rank_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_raw_kernel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_read' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_read_async' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_read_strided' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_real' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_reciprocal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_record_begin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_record_end' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_recording_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_reduction_kernel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_reinterpret' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_release_caches' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_remainder' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_repeat' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_replay' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_reshape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_resize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_result_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_retain' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rfft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rfftfreq' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rfftn' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rms_norm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_roll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rotary' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_round' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_rsqrt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_same_origin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sample' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_save' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_save_members' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scatter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scatter_add' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scatter_max' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scatter_min' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scatter_mul' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scope_adopt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scope_begin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scope_end' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_scope_keep' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_searchsorted' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_seed' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_seed_from_entropy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_select' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_separable_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_compile_mode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_default_float' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_delay_notice' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_deterministic' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_force_cpu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_interrupt_check' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_set_log_callback' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_shape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_shutdown' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sigmoid' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_signbit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_silu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sinc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sinh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_size' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_slice' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_slogdet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sobel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_softmax' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_solve' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_solve_triangular' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sosfilt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_spacing' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_conv1d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_conv1d_above' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_conv2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_conv2d_above' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_dense' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_density' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_device' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_from_dense' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_from_positions' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_matmul' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_max_pool1d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_max_pool2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_nbytes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_positions' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_reshape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_retain' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_shape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_sparsity' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sparse_to' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_spline_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sqrt' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_square' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_squeeze' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_stack' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_status_name' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_std' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_stft' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_strides' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sub' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_subscript' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_sum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_svd' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_svdvals' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_synchronize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_take' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_take_along_axis' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_take_masked' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tan' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tanh' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tensordot' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tile' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_between' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_finish' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_poll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_seconds' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_start' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_timer_stop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_to' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_to_as' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_to_default' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_to_dlpack' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_to_dlpack_legacy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_top_k' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_trace' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_transfer_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_transfer_poll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_transfer_wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_transpose' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tril' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_triu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_trunc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_forget' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_path' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_save' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_tuning_set' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_uint' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_uniform_filter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unique_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unique_counts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unique_inverse' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unique_values' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unpin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_unstack' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_var' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_vecdot' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_vector_norm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_version' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_view' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_warp_affine' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_where' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_wrap_host' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_wrap_native' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_wrap_unified' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_write' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_write_async' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_write_strided' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_xlogy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_zeros' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='to_fy_zeros_like' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_attention_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_binary_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_bincount_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_border' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_cache_stats' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_combiner' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_compile_mode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_config' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_conv_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_convolve_method' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_convolve_mode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_convolve_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_counters' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_device_properties' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_diff_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_dims' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_distance_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_distribution' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_dlpack_export_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_dlpack_import_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_dtype' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_einsum_step' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_fft_norm' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_file_format' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_file_properties' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_filter_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_float_limits' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_footprint' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_gaussian_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_gelu_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_generator_state' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_grid_order' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_host_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_index_mode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_integer_limits' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_interp_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_isclose_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_iterative_ending' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_iterative_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_iterative_report' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_kernel_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_kernel_shape' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_kind' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_known' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_label_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_lfilter_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_linear_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_log_level' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_matmul_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_matrix_norm_kind' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_member_properties' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_memory_stats' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_metadata_kind' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_metadata_value' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_nan_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_nan_to_num_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_native_api' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_native_device' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_native_memory' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_normalization_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_operator' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_optional' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_overlap' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_pad_mode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_parallel_map_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_parallel_split_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_pool_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_quantile_method' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_quantile_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_quantization' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_random_choice_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_random_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_range' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_rank_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_reduction' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_resize_method' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_resize_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_rotary_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_save_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_scope' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_searchsorted_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_spline_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_status' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_stft_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_strided_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_triangular_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_tuning_setting' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_fy_wrap_options' size='8' type='object-type' is-defined='yes'/>
</elf-variable-symbols>
<abi-instr address-size='64' path='probe.c' language='LANG_C11'>
<type-decl name='bool' size-in-bits='8' id='c894953d'/>
<type-decl name='char' size-in-bits='8' id='a84c031d'/>
<type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
<array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='192' id='ea00fd49'>
<subrange length='3' type-id='f0981eeb' id='56f209d2'/>
</array-type-def>
<enum-decl name='fy_border' id='14b7deb0'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_BORDER_REFLECT' value='0'/>
<enumerator name='FY_BORDER_CONSTANT' value='1'/>
<enumerator name='FY_BORDER_NEAREST' value='2'/>
<enumerator name='FY_BORDER_MIRROR' value='3'/>
<enumerator name='FY_BORDER_WRAP' value='4'/>
</enum-decl>
<enum-decl name='fy_combiner' id='306db007'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_COMBINE_CONCAT' value='0'/>
<enumerator name='FY_COMBINE_SUM' value='1'/>
<enumerator name='FY_COMBINE_PROD' value='2'/>
<enumerator name='FY_COMBINE_MIN' value='3'/>
<enumerator name='FY_COMBINE_MAX' value='4'/>
</enum-decl>
<enum-decl name='fy_compile_mode' id='425e8657'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_COMPILE_DEFAULT' value='0'/>
<enumerator name='FY_COMPILE_ALWAYS' value='1'/>
<enumerator name='FY_COMPILE_NEVER' value='2'/>
</enum-decl>
<enum-decl name='fy_convolve_method' id='82921b92'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_CONVOLVE_AUTO' value='0'/>
<enumerator name='FY_CONVOLVE_DIRECT' value='1'/>
<enumerator name='FY_CONVOLVE_FFT' value='2'/>
</enum-decl>
<enum-decl name='fy_convolve_mode' id='c3e2530c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_CONVOLVE_FULL' value='0'/>
<enumerator name='FY_CONVOLVE_SAME' value='1'/>
<enumerator name='FY_CONVOLVE_VALID' value='2'/>
</enum-decl>
<enum-decl name='fy_distribution' id='dde92c30'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_RANDOM_UNIFORM' value='0'/>
<enumerator name='FY_RANDOM_NORMAL' value='1'/>
<enumerator name='FY_RANDOM_LOGNORMAL' value='2'/>
<enumerator name='FY_RANDOM_EXPONENTIAL' value='3'/>
<enumerator name='FY_RANDOM_LAPLACE' value='4'/>
<enumerator name='FY_RANDOM_LOGISTIC' value='5'/>
<enumerator name='FY_RANDOM_GUMBEL' value='6'/>
<enumerator name='FY_RANDOM_CAUCHY' value='7'/>
<enumerator name='FY_RANDOM_RAYLEIGH' value='8'/>
<enumerator name='FY_RANDOM_WEIBULL' value='9'/>
<enumerator name='FY_RANDOM_PARETO' value='10'/>
<enumerator name='FY_RANDOM_POWER' value='11'/>
<enumerator name='FY_RANDOM_TRIANGULAR' value='12'/>
<enumerator name='FY_RANDOM_WALD' value='13'/>
<enumerator name='FY_RANDOM_VON_MISES' value='14'/>
<enumerator name='FY_RANDOM_GAMMA' value='15'/>
<enumerator name='FY_RANDOM_BETA' value='16'/>
<enumerator name='FY_RANDOM_CHISQUARE' value='17'/>
<enumerator name='FY_RANDOM_NONCENTRAL_CHISQUARE' value='18'/>
<enumerator name='FY_RANDOM_STUDENT_T' value='19'/>
<enumerator name='FY_RANDOM_F' value='20'/>
<enumerator name='FY_RANDOM_DIRICHLET' value='21'/>
<enumerator name='FY_RANDOM_POISSON' value='22'/>
<enumerator name='FY_RANDOM_BINOMIAL' value='23'/>
<enumerator name='FY_RANDOM_NEGATIVE_BINOMIAL' value='24'/>
<enumerator name='FY_RANDOM_GEOMETRIC' value='25'/>
<enumerator name='FY_RANDOM_HYPERGEOMETRIC' value='26'/>
<enumerator name='FY_RANDOM_ZIPF' value='27'/>
<enumerator name='FY_RANDOM_LOGSERIES' value='28'/>
<enumerator name='FY_RANDOM_MULTINOMIAL' value='29'/>
<enumerator name='FY_RANDOM_INTEGERS' value='30'/>
</enum-decl>
<enum-decl name='fy_dtype' id='c26e018a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_DEFAULT_TYPE' value='0'/>
<enumerator name='FY_BOOL' value='1'/>
<enumerator name='FY_I8' value='2'/>
<enumerator name='FY_I16' value='3'/>
<enumerator name='FY_I32' value='4'/>
<enumerator name='FY_I64' value='5'/>
<enumerator name='FY_U8' value='6'/>
<enumerator name='FY_U16' value='7'/>
<enumerator name='FY_U32' value='8'/>
<enumerator name='FY_U64' value='9'/>
<enumerator name='FY_F16' value='10'/>
<enumerator name='FY_BF16' value='11'/>
<enumerator name='FY_F32' value='12'/>
<enumerator name='FY_F64' value='13'/>
<enumerator name='FY_C64' value='14'/>
<enumerator name='FY_C128' value='15'/>
</enum-decl>
<enum-decl name='fy_fft_norm' id='ff693f11'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_FFT_BACKWARD' value='0'/>
<enumerator name='FY_FFT_ORTHO' value='1'/>
<enumerator name='FY_FFT_FORWARD' value='2'/>
</enum-decl>
<enum-decl name='fy_file_format' id='d228eac6'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_FILE_DEFAULT' value='0'/>
<enumerator name='FY_FILE_NPY' value='1'/>
<enumerator name='FY_FILE_NPZ' value='2'/>
<enumerator name='FY_FILE_SAFETENSORS' value='3'/>
<enumerator name='FY_FILE_GGUF' value='4'/>
</enum-decl>
<enum-decl name='fy_grid_order' id='6d34b7c9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_GRID_XY' value='0'/>
<enumerator name='FY_GRID_IJ' value='1'/>
</enum-decl>
<enum-decl name='fy_index_mode' id='cf5bb07c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_INDEX_CHECK' value='0'/>
<enumerator name='FY_INDEX_CLIP' value='1'/>
<enumerator name='FY_INDEX_WRAP' value='2'/>
</enum-decl>
<enum-decl name='fy_iterative_ending' id='54aff13d'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_ITERATIVE_CONVERGED' value='1'/>
<enumerator name='FY_ITERATIVE_OUT_OF_STEPS' value='2'/>
<enumerator name='FY_ITERATIVE_STALLED' value='3'/>
<enumerator name='FY_ITERATIVE_BROKE_DOWN' value='4'/>
</enum-decl>
<enum-decl name='fy_kernel_shape' id='3404fad9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_KERNEL_SHAPE_DEFAULT' value='0'/>
<enumerator name='FY_KERNEL_SHAPE_GPU' value='1'/>
</enum-decl>
<enum-decl name='fy_kind' id='5a78852c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_KIND_BOOL' value='1'/>
<enumerator name='FY_KIND_SIGNED' value='2'/>
<enumerator name='FY_KIND_UNSIGNED' value='4'/>
<enumerator name='FY_KIND_REAL' value='8'/>
<enumerator name='FY_KIND_COMPLEX' value='16'/>
<enumerator name='FY_KIND_INTEGRAL' value='6'/>
<enumerator name='FY_KIND_NUMERIC' value='30'/>
</enum-decl>
<enum-decl name='fy_log_level' id='fbba4ab5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_LOG_WARNING' value='1'/>
<enumerator name='FY_LOG_INFO' value='2'/>
<enumerator name='FY_LOG_DEBUG' value='3'/>
</enum-decl>
<enum-decl name='fy_matrix_norm_kind' id='a58a1251'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_NORM_FROBENIUS' value='0'/>
<enumerator name='FY_NORM_MAX_COLUMN_SUM' value='1'/>
<enumerator name='FY_NORM_MIN_COLUMN_SUM' value='2'/>
<enumerator name='FY_NORM_MAX_ROW_SUM' value='3'/>
<enumerator name='FY_NORM_MIN_ROW_SUM' value='4'/>
<enumerator name='FY_NORM_MAX_SINGULAR' value='5'/>
<enumerator name='FY_NORM_MIN_SINGULAR' value='6'/>
<enumerator name='FY_NORM_NUCLEAR' value='7'/>
</enum-decl>
<enum-decl name='fy_metadata_kind' id='bde59692'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_METADATA_NUMBER' value='1'/>
<enumerator name='FY_METADATA_STRING' value='2'/>
<enumerator name='FY_METADATA_LIST' value='3'/>
</enum-decl>
<enum-decl name='fy_native_api' id='227f838a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_NATIVE_HOST' value='1'/>
<enumerator name='FY_NATIVE_CUDA' value='2'/>
<enumerator name='FY_NATIVE_OPENCL' value='4'/>
</enum-decl>
<enum-decl name='fy_overlap' id='8f93dea5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_OVERLAP_FAILED' value='-1'/>
<enumerator name='FY_OVERLAP_NONE' value='0'/>
<enumerator name='FY_OVERLAP_INTERLEAVED' value='1'/>
<enumerator name='FY_OVERLAP_ELEMENTS' value='2'/>
</enum-decl>
<enum-decl name='fy_pad_mode' id='eced1e2f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_PAD_ZEROS' value='0'/>
<enumerator name='FY_PAD_EDGE' value='1'/>
<enumerator name='FY_PAD_REFLECT' value='2'/>
<enumerator name='FY_PAD_SYMMETRIC' value='3'/>
<enumerator name='FY_PAD_WRAP' value='4'/>
</enum-decl>
<enum-decl name='fy_quantile_method' id='e1bcb821'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_QUANTILE_LINEAR' value='0'/>
<enumerator name='FY_QUANTILE_LOWER' value='1'/>
<enumerator name='FY_QUANTILE_HIGHER' value='2'/>
<enumerator name='FY_QUANTILE_NEAREST' value='3'/>
<enumerator name='FY_QUANTILE_MIDPOINT' value='4'/>
<enumerator name='FY_QUANTILE_INVERTED_CDF' value='5'/>
<enumerator name='FY_QUANTILE_AVERAGED_INVERTED_CDF' value='6'/>
<enumerator name='FY_QUANTILE_CLOSEST_OBSERVATION' value='7'/>
<enumerator name='FY_QUANTILE_INTERPOLATED_INVERTED_CDF' value='8'/>
<enumerator name='FY_QUANTILE_HAZEN' value='9'/>
<enumerator name='FY_QUANTILE_WEIBULL' value='10'/>
<enumerator name='FY_QUANTILE_MEDIAN_UNBIASED' value='11'/>
<enumerator name='FY_QUANTILE_NORMAL_UNBIASED' value='12'/>
</enum-decl>
<enum-decl name='fy_quantization' id='f73e31f3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_Q4_0' value='4'/>
<enumerator name='FY_Q8_0' value='8'/>
</enum-decl>
<enum-decl name='fy_resize_method' id='242d3412'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_RESIZE_LINEAR' value='0'/>
<enumerator name='FY_RESIZE_NEAREST' value='1'/>
<enumerator name='FY_RESIZE_NEAREST_EXACT' value='2'/>
<enumerator name='FY_RESIZE_CUBIC' value='3'/>
<enumerator name='FY_RESIZE_AREA' value='4'/>
</enum-decl>
<enum-decl name='fy_status' id='2f7dd814'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='FY_OK' value='0'/>
<enumerator name='FY_ERR_ARGUMENT' value='1'/>
<enumerator name='FY_ERR_SHAPE' value='2'/>
<enumerator name='FY_ERR_TYPE' value='3'/>
<enumerator name='FY_ERR_INDEX' value='4'/>
<enumerator name='FY_ERR_OVERFLOW' value='5'/>
<enumerator name='FY_ERR_DEVICE' value='6'/>
<enumerator name='FY_ERR_MEMORY' value='7'/>
<enumerator name='FY_ERR_COMPILE' value='8'/>
<enumerator name='FY_ERR_DRIVER' value='9'/>
<enumerator name='FY_ERR_UNAVAILABLE' value='10'/>
<enumerator name='FY_ERR_IO' value='11'/>
<enumerator name='FY_ERR_FORMAT' value='12'/>
<enumerator name='FY_ERR_NUMERIC' value='13'/>
<enumerator name='FY_ERR_INTERRUPTED' value='14'/>
</enum-decl>
<type-decl name='int' size-in-bits='32' id='95e97e5e'/>
<array-type-def dimensions='1' type-id='9da381c4' size-in-bits='1024' id='0a5bb98a'>
<subrange length='16' type-id='f0981eeb' id='848d0938'/>
</array-type-def>
<type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
<class-decl name='fy_attention_options' size-in-bits='448' is-struct='yes' id='b6b10c1c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mask' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='length' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='scale' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='causal' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_binary_options' size-in-bits='1472' is-struct='yes' id='419c6061'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='iterations' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='mask' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='border' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='origin' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1408'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_bincount_options' size-in-bits='256' is-struct='yes' id='87f39fc8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weights' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='min_length' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='fy_cache_stats' size-in-bits='384' is-struct='yes' id='70c174f5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='directory' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='kernels' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='limit' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='enabled' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_config' size-in-bits='1472' is-struct='yes' id='c797a247'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='ignore_environment' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='72'>
<var-decl name='no_fusion' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='80'>
<var-decl name='force_cpu' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='thread_count' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='kernel_shape' type-id='2f8f85dd'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='device' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='cache_directory' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='opencl_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='clblast_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='blas_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='lapack_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='sleef_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='cuda_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='nvrtc_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='cublas_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='cufft_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='zlib_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='jansson_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='trace_file' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='cache_limit' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='no_cache' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='1160'>
<var-decl name='deterministic' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='package_path' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='compile' type-id='6e57cd83'/>
</data-member>
<data-member layout-offset-in-bits='1344'>
<var-decl name='cusolver_library' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='1408'>
<var-decl name='cudnn_library' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='fy_conv_options' size-in-bits='3584' is-struct='yes' id='3b30eb56'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='bias' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='stride' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='padding' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='2368'>
<var-decl name='dilation' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='3456'>
<var-decl name='groups' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='3520'>
<var-decl name='same_padding' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='3528'>
<var-decl name='low_memory' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_convolve_options' size-in-bits='1216' is-struct='yes' id='5f3424d4'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mode' type-id='9c2b4b18'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='method' type-id='920cdd56'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='axes' type-id='85508201'/>
</data-member>
</class-decl>
<class-decl name='fy_counters' size-in-bits='640' is-struct='yes' id='10ed5f70'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='launches' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='compilations' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='uploads' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='uploaded_bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='downloads' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='downloaded_bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='computed_bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='allocations' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='cache_loads' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='fy_device_properties' size-in-bits='1088' is-struct='yes' id='bd2b4e09'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='vendor' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='backend' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='platform' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='driver_version' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='architecture' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='id' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='selectors' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='matmul_provider' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='memory_bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='max_allocation_bytes' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='compute_units' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='800'>
<var-decl name='is_gpu' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='808'>
<var-decl name='has_fp64' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='problem' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='note' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='platform_version' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='is_gpu_shaped' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_diff_options' size-in-bits='320' is-struct='yes' id='cfde0d7b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='prepend' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='append' type-id='935884ce'/>
</data-member>
</class-decl>
<class-decl name='fy_dims' size-in-bits='1088' is-struct='yes' id='563ba1fe'>
<data-member layout-offset-in-bits='0'>
<var-decl name='count' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='values' type-id='0a5bb98a'/>
</data-member>
</class-decl>
<class-decl name='fy_distance_options' size-in-bits='192' is-struct='yes' id='5d2e8ad3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='spacing' type-id='a6370261'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_dlpack_export_options' size-in-bits='128' is-struct='yes' id='ff3dcdba'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='copy' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='72'>
<var-decl name='no_wait' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_dlpack_import_options' size-in-bits='128' is-struct='yes' id='5b5cd4e9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='read_only' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='72'>
<var-decl name='immutable' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_einsum_step' size-in-bits='192' is-struct='yes' id='a1f9279d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='first' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='second' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='multiplications' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='fy_file_properties' size-in-bits='384' is-struct='yes' id='16fae719'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='format' type-id='d0d79f02'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='member_count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='metadata_count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='metadata_keys' type-id='13956559'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='metadata_values' type-id='13956559'/>
</data-member>
</class-decl>
<class-decl name='fy_filter_options' size-in-bits='2368' is-struct='yes' id='6cc3a686'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='border' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='constant' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='origin' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='2304'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='2336'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_float_limits' size-in-bits='384' is-struct='yes' id='1c4c556a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='bits' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='eps' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='min' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='max' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='smallest_normal' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='fy_footprint' size-in-bits='1216' is-struct='yes' id='ea2ede14'>
<data-member layout-offset-in-bits='0'>
<var-decl name='shape' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='members' type-id='cfe2266a'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='heights' type-id='a6370261'/>
</data-member>
</class-decl>
<class-decl name='fy_gaussian_options' size-in-bits='4608' is-struct='yes' id='3615a40f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='border' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='constant' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='origin' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='2304'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='2336'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='2368'>
<var-decl name='order' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='3456'>
<var-decl name='radius' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='4544'>
<var-decl name='truncate' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='fy_gelu_options' size-in-bits='128' is-struct='yes' id='d70d04f7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='approximate' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_generator_state' size-in-bits='256' is-struct='yes' id='39784d28'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='seed' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='stream' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='counter' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='fy_host_options' size-in-bits='128' is-struct='yes' id='edd139ee'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='unified' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_integer_limits' size-in-bits='256' is-struct='yes' id='b048f92a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='bits' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='min' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='max' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='fy_interp_options' size-in-bits='384' is-struct='yes' id='43c86d12'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='left' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='right' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='period' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='fy_isclose_options' size-in-bits='384' is-struct='yes' id='4dcf25fa'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='relative_tolerance' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='absolute_tolerance' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='equal_nan' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_iterative_options' size-in-bits='960' is-struct='yes' id='f741182d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='start' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='preconditioner' type-id='c2d8bdbe'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='relative_tolerance' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='absolute_tolerance' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='max_steps' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='restart' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='check_every' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='monitor' type-id='4846c404'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='monitor_context' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='fy_iterative_report' size-in-bits='256' is-struct='yes' id='809d8033'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='steps' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='residual' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='ending' type-id='d08eb0e9'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='converged' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_kernel_options' size-in-bits='128' is-struct='yes' id='01a98ce5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='preamble' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='fy_known' size-in-bits='256' is-struct='yes' id='ac425a0c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='device' type-id='57d64ab3'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='element' type-id='c1c22e6c'/>
</data-member>
</class-decl>
<class-decl name='fy_label_options' size-in-bits='256' is-struct='yes' id='86ec5a68'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='connectivity' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='structure' type-id='cfe2266a'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_lfilter_options' size-in-bits='192' is-struct='yes' id='727ae910'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='initial' type-id='935884ce'/>
</data-member>
</class-decl>
<class-decl name='fy_linear_options' size-in-bits='256' is-struct='yes' id='4e5b1fdd'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='bias' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_matmul_options' size-in-bits='256' is-struct='yes' id='6de8c4ec'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='allow_tf32' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='unused' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_member_properties' size-in-bits='1344' is-struct='yes' id='65f5ae99'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='unsupported' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='shape' type-id='85508201'/>
</data-member>
</class-decl>
<class-decl name='fy_memory_stats' size-in-bits='512' is-struct='yes' id='9d59df9e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='total' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='free' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='used' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='reserved' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='peak_used' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='peak_reserved' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='limit' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='fy_metadata_value' size-in-bits='384' is-struct='yes' id='35ef2c72'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='kind' type-id='cd0d950e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='integer' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='real' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='text' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='length' type-id='b59d7dce'/>
</data-member>
</class-decl>
<class-decl name='fy_nan_options' size-in-bits='128' is-struct='yes' id='665eb99b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='keepdims' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_nan_to_num_options' size-in-bits='448' is-struct='yes' id='86439308'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='nan' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='positive_infinity' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='negative_infinity' type-id='935884ce'/>
</data-member>
</class-decl>
<class-decl name='fy_native_device' size-in-bits='320' is-struct='yes' id='6ef60f85'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='api' type-id='e545a2e6'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='index' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='device' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='context' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='queue' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='fy_native_memory' size-in-bits='256' is-struct='yes' id='ec7118c8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='memory' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='byte_offset' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='read_only' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_normalization_options' size-in-bits='384' is-struct='yes' id='96c560ab'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='bias' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='epsilon' type-id='a0eb0f08'/>
</data-member>
</class-decl>
<class-decl name='fy_operator' size-in-bits='320' is-struct='yes' id='18a0567d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='csr' type-id='15bf7ae0'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dense' type-id='493d48a7'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='function' type-id='2aa2efc0'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='context' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='fy_optional' size-in-bits='128' is-struct='yes' id='66914079'>
<data-member layout-offset-in-bits='0'>
<var-decl name='given' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tensor' type-id='493d48a7'/>
</data-member>
</class-decl>
<class-decl name='fy_parallel_map_options' size-in-bits='448' is-struct='yes' id='3ed6bd46'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='axis' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='shares' type-id='a6370261'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='parameter_count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='parameters' type-id='3390ea35'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='combiners' type-id='3e066ff3'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='result_device' type-id='57d64ab3'/>
</data-member>
</class-decl>
<class-decl name='fy_parallel_split_options' size-in-bits='128' is-struct='yes' id='70fd4680'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='shares' type-id='a6370261'/>
</data-member>
</class-decl>
<class-decl name='fy_pool_options' size-in-bits='3392' is-struct='yes' id='4cd62f8a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='stride' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='padding' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='2240'>
<var-decl name='dilation' type-id='85508201'/>
</data-member>
<data-member layout-offset-in-bits='3328'>
<var-decl name='ceil_mode' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='3336'>
<var-decl name='exclude_padding' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_quantile_options' size-in-bits='192' is-struct='yes' id='1afcaa99'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='method' type-id='d0291135'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='keepdims' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='136'>
<var-decl name='skip_nan' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_random_choice_options' size-in-bits='128' is-struct='yes' id='20554b99'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='distinct' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_random_options' size-in-bits='128' is-struct='yes' id='8664d6d3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='precision' type-id='d344c91e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='check' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_range' size-in-bits='192' is-struct='yes' id='39d61352'>
<data-member layout-offset-in-bits='0'>
<var-decl name='start' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='stop' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='step' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='fy_rank_options' size-in-bits='192' is-struct='yes' id='06f6e836'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='relative_tolerance' type-id='935884ce'/>
</data-member>
</class-decl>
<class-decl name='fy_reduction' size-in-bits='320' is-struct='yes' id='43c43392'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='type' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='map' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='combine' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='identity' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='fy_resize_options' size-in-bits='192' is-struct='yes' id='887ac434'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='method' type-id='0d6bc14e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='104'>
<var-decl name='align_corners' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_rotary_options' size-in-bits='576' is-struct='yes' id='4a17c2d1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='start' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='positions' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='base' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='frequencies' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='width' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='interleaved' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_save_options' size-in-bits='320' is-struct='yes' id='a82ca055'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='format' type-id='d0d79f02'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='compress' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='metadata_count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='metadata_keys' type-id='13956559'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='metadata_values' type-id='13956559'/>
</data-member>
</class-decl>
<class-decl name='fy_scope' size-in-bits='128' is-struct='yes' id='fd24fa6b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='depth' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='serial' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='fy_searchsorted_options' size-in-bits='256' is-struct='yes' id='8846fa71'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='sorter' type-id='935884ce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='right' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_spline_options' size-in-bits='448' is-struct='yes' id='4ef50ee1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='border' type-id='de2d2ebc'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='ends_at_centres' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='104'>
<var-decl name='is_filtered' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='112'>
<var-decl name='channels_last' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='constant' type-id='a0eb0f08'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='origin' type-id='ea00fd49'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='dtype' type-id='d344c91e'/>
</data-member>
</class-decl>
<class-decl name='fy_stft_options' size-in-bits='192' is-struct='yes' id='5285df15'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='points' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='two_sided' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_strided_options' size-in-bits='128' is-struct='yes' id='70335da9'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='read_only' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_triangular_options' size-in-bits='128' is-struct='yes' id='e15d66e1'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='upper' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='72'>
<var-decl name='unit_diagonal' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='fy_tuning_setting' size-in-bits='1472' is-struct='yes' id='1a2c5227'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='name' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='benchmarks' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='usual' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='saved' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='candidate_count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='candidates' type-id='0a5bb98a'/>
</data-member>
</class-decl>
<class-decl name='fy_wrap_options' size-in-bits='384' is-struct='yes' id='ebf26080'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='strides' type-id='505bed1a'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='byte_offset' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='read_only' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='200'>
<var-decl name='immutable' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='release' type-id='b7f9d8e6'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='context' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
<typedef-decl name='fy_attention_options' type-id='b6b10c1c' id='09d95fc1'/>
<typedef-decl name='fy_binary_options' type-id='419c6061' id='ff199766'/>
<typedef-decl name='fy_bincount_options' type-id='87f39fc8' id='9c68c32b'/>
<typedef-decl name='fy_border' type-id='14b7deb0' id='de2d2ebc'/>
<typedef-decl name='fy_cache_stats' type-id='70c174f5' id='ddf88608'/>
<typedef-decl name='fy_combiner' type-id='306db007' id='4dbd983b'/>
<typedef-decl name='fy_compile_mode' type-id='425e8657' id='6e57cd83'/>
<typedef-decl name='fy_config' type-id='c797a247' id='e27eafb8'/>
<typedef-decl name='fy_conv_options' type-id='3b30eb56' id='7b4ef3b1'/>
<typedef-decl name='fy_convolve_method' type-id='82921b92' id='920cdd56'/>
<typedef-decl name='fy_convolve_mode' type-id='c3e2530c' id='9c2b4b18'/>
<typedef-decl name='fy_convolve_options' type-id='5f3424d4' id='2c76c8fb'/>
<typedef-decl name='fy_counters' type-id='10ed5f70' id='2d8ed1b7'/>
<typedef-decl name='fy_csr' type-id='7dcf2293' id='ccb575ba'/>
<typedef-decl name='fy_device' type-id='7408b273' id='aff43c50'/>
<typedef-decl name='fy_device_properties' type-id='bd2b4e09' id='7095e5f4'/>
<typedef-decl name='fy_diff_options' type-id='cfde0d7b' id='052689a8'/>
<typedef-decl name='fy_dims' type-id='563ba1fe' id='85508201'/>
<typedef-decl name='fy_distance_options' type-id='5d2e8ad3' id='2b14ad50'/>
<typedef-decl name='fy_distribution' type-id='dde92c30' id='f72af784'/>
<typedef-decl name='fy_dlpack_export_options' type-id='ff3dcdba' id='680dea0f'/>
<typedef-decl name='fy_dlpack_import_options' type-id='5b5cd4e9' id='e03cef18'/>
<typedef-decl name='fy_dtype' type-id='c26e018a' id='d344c91e'/>
<typedef-decl name='fy_einsum_step' type-id='a1f9279d' id='c78d5a84'/>
<typedef-decl name='fy_fft_norm' type-id='ff693f11' id='10add16d'/>
<typedef-decl name='fy_file' type-id='ac0646c3' id='5cbbc808'/>
<typedef-decl name='fy_file_format' type-id='d228eac6' id='d0d79f02'/>
<typedef-decl name='fy_file_properties' type-id='16fae719' id='0c20fa0c'/>
<typedef-decl name='fy_filter_options' type-id='6cc3a686' id='ae267c35'/>
<typedef-decl name='fy_float_limits' type-id='1c4c556a' id='b1a8c149'/>
<typedef-decl name='fy_footprint' type-id='ea2ede14' id='7ec9e279'/>
<typedef-decl name='fy_gaussian_options' type-id='3615a40f' id='2e76c9c0'/>
<typedef-decl name='fy_gelu_options' type-id='d70d04f7' id='0b2648a0'/>
<typedef-decl name='fy_generator' type-id='43202442' id='3efe69b3'/>
<typedef-decl name='fy_generator_state' type-id='39784d28' id='7c41ed59'/>
<typedef-decl name='fy_grid_order' type-id='6d34b7c9' id='3955662d'/>
<typedef-decl name='fy_host_options' type-id='edd139ee' id='3bda10c5'/>
<typedef-decl name='fy_index_mode' type-id='cf5bb07c' id='13954bf0'/>
<typedef-decl name='fy_integer_limits' type-id='b048f92a' id='96d1dc15'/>
<typedef-decl name='fy_interp_options' type-id='43c86d12' id='68a5d391'/>
<typedef-decl name='fy_interrupt_check' type-id='0bec2760' id='7b86602a'/>
<typedef-decl name='fy_isclose_options' type-id='4dcf25fa' id='6181a9a7'/>
<typedef-decl name='fy_iterative_ending' type-id='54aff13d' id='d08eb0e9'/>
<typedef-decl name='fy_iterative_monitor' type-id='be8347d6' id='4846c404'/>
<typedef-decl name='fy_iterative_options' type-id='f741182d' id='0249fc2c'/>
<typedef-decl name='fy_iterative_report' type-id='809d8033' id='da6cdf58'/>
<typedef-decl name='fy_kernel' type-id='c6368a58' id='f2b74da7'/>
<typedef-decl name='fy_kernel_options' type-id='01a98ce5' id='942ea836'/>
<typedef-decl name='fy_kernel_shape' type-id='3404fad9' id='2f8f85dd'/>
<typedef-decl name='fy_kind' type-id='5a78852c' id='af6c7140'/>
<typedef-decl name='fy_known' type-id='ac425a0c' id='0dd5cc65'/>
<typedef-decl name='fy_label_options' type-id='86ec5a68' id='b936eb39'/>
<typedef-decl name='fy_lfilter_options' type-id='727ae910' id='963633dd'/>
<typedef-decl name='fy_linear_function' type-id='ebed25f3' id='2aa2efc0'/>
<typedef-decl name='fy_linear_options' type-id='4e5b1fdd' id='3c6767a6'/>
<typedef-decl name='fy_log_callback' type-id='bf6e9453' id='3a341462'/>
<typedef-decl name='fy_log_level' type-id='fbba4ab5' id='3a419da9'/>
<typedef-decl name='fy_matmul_options' type-id='6de8c4ec' id='3c7515c3'/>
<typedef-decl name='fy_matrix_norm_kind' type-id='a58a1251' id='3572954d'/>
<typedef-decl name='fy_member_properties' type-id='65f5ae99' id='db19dcdc'/>
<typedef-decl name='fy_memory_stats' type-id='9d59df9e' id='5df033b1'/>
<typedef-decl name='fy_metadata_kind' type-id='bde59692' id='cd0d950e'/>
<typedef-decl name='fy_metadata_value' type-id='35ef2c72' id='65337d05'/>
<typedef-decl name='fy_nan_options' type-id='665eb99b' id='50aa91d6'/>
<typedef-decl name='fy_nan_to_num_options' type-id='86439308' id='40ac6523'/>
<typedef-decl name='fy_native_api' type-id='227f838a' id='e545a2e6'/>
<typedef-decl name='fy_native_device' type-id='6ef60f85' id='927588e4'/>
<typedef-decl name='fy_native_memory' type-id='ec7118c8' id='de9225ed'/>
<typedef-decl name='fy_normalization_options' type-id='96c560ab' id='75e346ca'/>
<typedef-decl name='fy_operator' type-id='18a0567d' id='c2d8bdbe'/>
<typedef-decl name='fy_optional' type-id='66914079' id='935884ce'/>
<typedef-decl name='fy_overlap' type-id='8f93dea5' id='47000d61'/>
<typedef-decl name='fy_pad_mode' type-id='eced1e2f' id='f13e5913'/>
<typedef-decl name='fy_parallel_function' type-id='d306aa3a' id='a275c846'/>
<typedef-decl name='fy_parallel_map_options' type-id='3ed6bd46' id='cf70ac61'/>
<typedef-decl name='fy_parallel_split_options' type-id='70fd4680' id='05045683'/>
<typedef-decl name='fy_parallel_task' type-id='f6c8a2cd' id='6b83e77f'/>
<typedef-decl name='fy_pin' type-id='f8c90914' id='ece82b65'/>
<typedef-decl name='fy_pool_options' type-id='4cd62f8a' id='4f5a2fd9'/>
<typedef-decl name='fy_quantile_method' type-id='e1bcb821' id='d0291135'/>
<typedef-decl name='fy_quantile_options' type-id='1afcaa99' id='7a104342'/>
<typedef-decl name='fy_quantization' type-id='f73e31f3' id='2a0a1947'/>
<typedef-decl name='fy_random_choice_options' type-id='20554b99' id='187ca8b4'/>
<typedef-decl name='fy_random_options' type-id='8664d6d3' id='612887dc'/>
<typedef-decl name='fy_range' type-id='39d61352' id='b318ab5b'/>
<typedef-decl name='fy_rank_options' type-id='06f6e836' id='21e4c555'/>
<typedef-decl name='fy_recording' type-id='6ac479ec' id='76b1b7bd'/>
<typedef-decl name='fy_reduction' type-id='43c43392' id='4786ae03'/>
<typedef-decl name='fy_resize_method' type-id='242d3412' id='0d6bc14e'/>
<typedef-decl name='fy_resize_options' type-id='887ac434' id='700ab133'/>
<typedef-decl name='fy_rotary_options' type-id='4a17c2d1' id='d658b8ca'/>
<typedef-decl name='fy_save_options' type-id='a82ca055' id='768c5022'/>
<typedef-decl name='fy_scope' type-id='fd24fa6b' id='a20437ca'/>
<typedef-decl name='fy_searchsorted_options' type-id='8846fa71' id='fe13f10e'/>
<typedef-decl name='fy_sparse' type-id='19de47a5' id='77721ada'/>
<typedef-decl name='fy_spline_options' type-id='4ef50ee1' id='046c31c6'/>
<typedef-decl name='fy_status' type-id='2f7dd814' id='d4397e90'/>
<typedef-decl name='fy_stft_options' type-id='5285df15' id='fb5b83e2'/>
<typedef-decl name='fy_strided_options' type-id='70335da9' id='719e3680'/>
<typedef-decl name='fy_tensor' type-id='b90a9aa4' id='a714ed67'/>
<typedef-decl name='fy_timer' type-id='9b62f3a2' id='80206f2f'/>
<typedef-decl name='fy_transfer' type-id='ff50e706' id='fb64d1e5'/>
<typedef-decl name='fy_triangular_options' type-id='e15d66e1' id='f138cb32'/>
<typedef-decl name='fy_tuning_setting' type-id='1a2c5227' id='c0dbc3d0'/>
<typedef-decl name='fy_wrap_options' type-id='ebf26080' id='d43d4fab'/>
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
<array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
<subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
</array-type-def>
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
<type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
<pointer-type-def type-id='4572a18f' size-in-bits='64' id='3cfca5d7'/>
<pointer-type-def type-id='20f75b52' size-in-bits='64' id='449991b4'/>
<pointer-type-def type-id='3cfca5d7' size-in-bits='64' id='feb94d47'/>
<pointer-type-def type-id='9089c088' size-in-bits='64' id='2e154b9e'/>
<pointer-type-def type-id='cec14a0f' size-in-bits='64' id='52d8c4d3'/>
<pointer-type-def type-id='2e154b9e' size-in-bits='64' id='3f862c5c'/>
<pointer-type-def type-id='b9c9a5c0' size-in-bits='64' id='32246342'/>
<pointer-type-def type-id='486dd60e' size-in-bits='64' id='98d55a48'/>
<pointer-type-def type-id='9ff27cbc' size-in-bits='64' id='a77b71be'/>
<pointer-type-def type-id='0d13c1de' size-in-bits='64' id='badb9e30'/>
<pointer-type-def type-id='c1016f36' size-in-bits='64' id='fcc80668'/>
<pointer-type-def type-id='fd714c16' size-in-bits='64' id='34862f50'/>
<pointer-type-def type-id='30ed7122' size-in-bits='64' id='2390dc74'/>
<pointer-type-def type-id='83271b8f' size-in-bits='64' id='3c1c2b7b'/>
<pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
<pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
<pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
<qualified-type-def type-id='c894953d' const='yes' id='4ab96a04'/>
<pointer-type-def type-id='4ab96a04' size-in-bits='64' id='cfe2266a'/>
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
<pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
<pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
<pointer-type-def type-id='fc85005c' size-in-bits='64' id='39833b46'/>
<pointer-type-def type-id='ace2171b' size-in-bits='64' id='89fe581f'/>
<pointer-type-def type-id='2bc0b7b2' size-in-bits='64' id='5fbf2c54'/>
<pointer-type-def type-id='b4a26e06' size-in-bits='64' id='a58ebb38'/>
<pointer-type-def type-id='47e1f19f' size-in-bits='64' id='8f576f9b'/>
<qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
<pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
<qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
<pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
<qualified-type-def type-id='09d95fc1' const='yes' id='a4dba7f1'/>
<pointer-type-def type-id='a4dba7f1' size-in-bits='64' id='60c93dc1'/>
<qualified-type-def type-id='ff199766' const='yes' id='24d3db96'/>
<pointer-type-def type-id='24d3db96' size-in-bits='64' id='b582e8f4'/>
<qualified-type-def type-id='9c68c32b' const='yes' id='95f0d39b'/>
<pointer-type-def type-id='95f0d39b' size-in-bits='64' id='bb1d3fa3'/>
<qualified-type-def type-id='4dbd983b' const='yes' id='cab6540b'/>
<pointer-type-def type-id='cab6540b' size-in-bits='64' id='3e066ff3'/>
<qualified-type-def type-id='e27eafb8' const='yes' id='3da51f68'/>
<pointer-type-def type-id='3da51f68' size-in-bits='64' id='4cf034e6'/>
<qualified-type-def type-id='7b4ef3b1' const='yes' id='65cbb081'/>
<pointer-type-def type-id='65cbb081' size-in-bits='64' id='eaa71d31'/>
<qualified-type-def type-id='2c76c8fb' const='yes' id='e1eda32b'/>
<pointer-type-def type-id='e1eda32b' size-in-bits='64' id='aa179a93'/>
<qualified-type-def type-id='ccb575ba' const='yes' id='4812e58a'/>
<pointer-type-def type-id='4812e58a' size-in-bits='64' id='15bf7ae0'/>
<qualified-type-def type-id='aff43c50' const='yes' id='f28e5660'/>
<pointer-type-def type-id='f28e5660' size-in-bits='64' id='2011d67e'/>
<qualified-type-def type-id='052689a8' const='yes' id='8e007618'/>
<pointer-type-def type-id='8e007618' size-in-bits='64' id='bcba10b6'/>
<qualified-type-def type-id='2b14ad50' const='yes' id='270c1f80'/>
<pointer-type-def type-id='270c1f80' size-in-bits='64' id='2215d89e'/>
<qualified-type-def type-id='680dea0f' const='yes' id='44241e1f'/>
<pointer-type-def type-id='44241e1f' size-in-bits='64' id='79db8d6f'/>
<qualified-type-def type-id='e03cef18' const='yes' id='57bc7508'/>
<pointer-type-def type-id='57bc7508' size-in-bits='64' id='3fac6486'/>
<qualified-type-def type-id='5cbbc808' const='yes' id='ea60c5b8'/>
<pointer-type-def type-id='ea60c5b8' size-in-bits='64' id='885704d6'/>
<qualified-type-def type-id='ae267c35' const='yes' id='92edd0e5'/>
<pointer-type-def type-id='92edd0e5' size-in-bits='64' id='1b5fb5dd'/>
<qualified-type-def type-id='2e76c9c0' const='yes' id='59d27590'/>
<pointer-type-def type-id='59d27590' size-in-bits='64' id='204f53ce'/>
<qualified-type-def type-id='0b2648a0' const='yes' id='136e1f70'/>
<pointer-type-def type-id='136e1f70' size-in-bits='64' id='f05b5aae'/>
<qualified-type-def type-id='3efe69b3' const='yes' id='a9277a23'/>
<pointer-type-def type-id='a9277a23' size-in-bits='64' id='52251c2b'/>
<qualified-type-def type-id='7c41ed59' const='yes' id='56d48149'/>
<pointer-type-def type-id='56d48149' size-in-bits='64' id='1387aed9'/>
<qualified-type-def type-id='3bda10c5' const='yes' id='aa6b72f5'/>
<pointer-type-def type-id='aa6b72f5' size-in-bits='64' id='2625d50d'/>
<qualified-type-def type-id='68a5d391' const='yes' id='210ec461'/>
<pointer-type-def type-id='210ec461' size-in-bits='64' id='553f0211'/>
<qualified-type-def type-id='6181a9a7' const='yes' id='04efa9b7'/>
<pointer-type-def type-id='04efa9b7' size-in-bits='64' id='62480227'/>
<qualified-type-def type-id='0249fc2c' const='yes' id='ef91e4fc'/>
<pointer-type-def type-id='ef91e4fc' size-in-bits='64' id='f8ab3ce2'/>
<qualified-type-def type-id='f2b74da7' const='yes' id='33766277'/>
<pointer-type-def type-id='33766277' size-in-bits='64' id='605cd867'/>
<qualified-type-def type-id='942ea836' const='yes' id='ad89b506'/>
<pointer-type-def type-id='ad89b506' size-in-bits='64' id='5bc83444'/>
<qualified-type-def type-id='0dd5cc65' const='yes' id='78e07595'/>
<pointer-type-def type-id='78e07595' size-in-bits='64' id='08595bad'/>
<qualified-type-def type-id='b936eb39' const='yes' id='5c27bac9'/>
<pointer-type-def type-id='5c27bac9' size-in-bits='64' id='f58b3359'/>
<qualified-type-def type-id='963633dd' const='yes' id='105496ad'/>
<pointer-type-def type-id='105496ad' size-in-bits='64' id='3c28f685'/>
<qualified-type-def type-id='3c6767a6' const='yes' id='83df2f36'/>
<pointer-type-def type-id='83df2f36' size-in-bits='64' id='b4572914'/>
<qualified-type-def type-id='3c7515c3' const='yes' id='75287cb3'/>
<pointer-type-def type-id='75287cb3' size-in-bits='64' id='07bc24db'/>
<qualified-type-def type-id='50aa91d6' const='yes' id='b94a7826'/>
<pointer-type-def type-id='b94a7826' size-in-bits='64' id='bc3afae4'/>
<qualified-type-def type-id='40ac6523' const='yes' id='95846f53'/>
<pointer-type-def type-id='95846f53' size-in-bits='64' id='d87b7b7b'/>
<qualified-type-def type-id='75e346ca' const='yes' id='5ae337ba'/>
<pointer-type-def type-id='5ae337ba' size-in-bits='64' id='a3b077b0'/>
<qualified-type-def type-id='cf70ac61' const='yes' id='6f886d11'/>
<pointer-type-def type-id='6f886d11' size-in-bits='64' id='cec3f3e1'/>
<qualified-type-def type-id='05045683' const='yes' id='5fd392b3'/>
<pointer-type-def type-id='5fd392b3' size-in-bits='64' id='730fc6db'/>
<qualified-type-def type-id='4f5a2fd9' const='yes' id='f8d1ef29'/>
<pointer-type-def type-id='f8d1ef29' size-in-bits='64' id='b57b41b9'/>
<qualified-type-def type-id='7a104342' const='yes' id='ee8b0a52'/>
<pointer-type-def type-id='ee8b0a52' size-in-bits='64' id='fce17ae8'/>
<qualified-type-def type-id='187ca8b4' const='yes' id='2b867e44'/>
<pointer-type-def type-id='2b867e44' size-in-bits='64' id='f2b9072a'/>
<qualified-type-def type-id='612887dc' const='yes' id='cee23e2c'/>
<pointer-type-def type-id='cee23e2c' size-in-bits='64' id='b427a372'/>
<qualified-type-def type-id='b318ab5b' const='yes' id='6a438d8b'/>
<pointer-type-def type-id='6a438d8b' size-in-bits='64' id='e957f473'/>
<qualified-type-def type-id='21e4c555' const='yes' id='c9922825'/>
<pointer-type-def type-id='c9922825' size-in-bits='64' id='60150f9d'/>
<qualified-type-def type-id='4786ae03' const='yes' id='863a25f3'/>
<pointer-type-def type-id='863a25f3' size-in-bits='64' id='2689949b'/>
<qualified-type-def type-id='700ab133' const='yes' id='681f0b03'/>
<pointer-type-def type-id='681f0b03' size-in-bits='64' id='11de918b'/>
<qualified-type-def type-id='d658b8ca' const='yes' id='97716dfa'/>
<pointer-type-def type-id='97716dfa' size-in-bits='64' id='378fde70'/>
<qualified-type-def type-id='768c5022' const='yes' id='e910ef12'/>
<pointer-type-def type-id='e910ef12' size-in-bits='64' id='1da89528'/>
<qualified-type-def type-id='fe13f10e' const='yes' id='5cef099e'/>
<pointer-type-def type-id='5cef099e' size-in-bits='64' id='004c465c'/>
<qualified-type-def type-id='77721ada' const='yes' id='499c29ca'/>
<pointer-type-def type-id='499c29ca' size-in-bits='64' id='c0d5eba0'/>
<qualified-type-def type-id='046c31c6' const='yes' id='a127f336'/>
<pointer-type-def type-id='a127f336' size-in-bits='64' id='cde3b514'/>
<qualified-type-def type-id='fb5b83e2' const='yes' id='3fb268b2'/>
<pointer-type-def type-id='3fb268b2' size-in-bits='64' id='dddaa748'/>
<qualified-type-def type-id='719e3680' const='yes' id='1f9ce130'/>
<pointer-type-def type-id='1f9ce130' size-in-bits='64' id='ddf65bee'/>
<qualified-type-def type-id='a714ed67' const='yes' id='782b5937'/>
<pointer-type-def type-id='782b5937' size-in-bits='64' id='493d48a7'/>
<qualified-type-def type-id='f138cb32' const='yes' id='0efb01e2'/>
<pointer-type-def type-id='0efb01e2' size-in-bits='64' id='5d23cdd8'/>
<qualified-type-def type-id='d43d4fab' const='yes' id='3820a83b'/>
<pointer-type-def type-id='3820a83b' size-in-bits='64' id='6c6892c3'/>
<qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
<pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
<pointer-type-def type-id='933f6d4c' size-in-bits='64' id='b7a3b126'/>
<pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
<pointer-type-def type-id='09d95fc1' size-in-bits='64' id='7873216a'/>
<pointer-type-def type-id='ff199766' size-in-bits='64' id='a43f61d9'/>
<pointer-type-def type-id='9c68c32b' size-in-bits='64' id='ad64333e'/>
<pointer-type-def type-id='de2d2ebc' size-in-bits='64' id='c380eaff'/>
<pointer-type-def type-id='ddf88608' size-in-bits='64' id='eca66645'/>
<pointer-type-def type-id='4dbd983b' size-in-bits='64' id='456ddcce'/>
<pointer-type-def type-id='6e57cd83' size-in-bits='64' id='c56736da'/>
<pointer-type-def type-id='e27eafb8' size-in-bits='64' id='d43957af'/>
<pointer-type-def type-id='7b4ef3b1' size-in-bits='64' id='7eae970c'/>
<pointer-type-def type-id='920cdd56' size-in-bits='64' id='30f4002f'/>
<pointer-type-def type-id='9c2b4b18' size-in-bits='64' id='911aa8f9'/>
<pointer-type-def type-id='2c76c8fb' size-in-bits='64' id='32397dd2'/>
<pointer-type-def type-id='2d8ed1b7' size-in-bits='64' id='9312af36'/>
<pointer-type-def type-id='ccb575ba' size-in-bits='64' id='f5411b93'/>
<pointer-type-def type-id='b9e456f5' size-in-bits='64' id='e60ccf51'/>
<pointer-type-def type-id='c87568bc' size-in-bits='64' id='0f657fee'/>
<pointer-type-def type-id='c7082367' size-in-bits='64' id='3a22a71b'/>
<pointer-type-def type-id='8c60dfdb' size-in-bits='64' id='9723a1ef'/>
<pointer-type-def type-id='7c426a72' size-in-bits='64' id='d877d1e4'/>
<pointer-type-def type-id='17c69b04' size-in-bits='64' id='4ef12566'/>
<pointer-type-def type-id='41bef299' size-in-bits='64' id='68eb261d'/>
<pointer-type-def type-id='f04913ad' size-in-bits='64' id='96ab72a1'/>
<pointer-type-def type-id='5b5db61e' size-in-bits='64' id='27362de0'/>
<pointer-type-def type-id='aff43c50' size-in-bits='64' id='57d64ab3'/>
<pointer-type-def type-id='b129606a' size-in-bits='64' id='5f2de5ac'/>
<pointer-type-def type-id='b5790f1b' size-in-bits='64' id='5a72d1bf'/>
<pointer-type-def type-id='510a26ad' size-in-bits='64' id='e7a9f431'/>
<pointer-type-def type-id='503b37e9' size-in-bits='64' id='db11f3e5'/>
<pointer-type-def type-id='1b3125cc' size-in-bits='64' id='d8334146'/>
<pointer-type-def type-id='f25f041c' size-in-bits='64' id='aafe2a16'/>
<pointer-type-def type-id='8d84d518' size-in-bits='64' id='48b00872'/>
<pointer-type-def type-id='b3142eaa' size-in-bits='64' id='672b05e4'/>
<qualified-type-def type-id='57d64ab3' const='yes' id='89aaf548'/>
<pointer-type-def type-id='89aaf548' size-in-bits='64' id='1a204946'/>
<pointer-type-def type-id='7095e5f4' size-in-bits='64' id='2fe64bd1'/>
<pointer-type-def type-id='052689a8' size-in-bits='64' id='2955f48b'/>
<pointer-type-def type-id='85508201' size-in-bits='64' id='c6b24744'/>
<pointer-type-def type-id='2b14ad50' size-in-bits='64' id='49bdacd3'/>
<pointer-type-def type-id='f72af784' size-in-bits='64' id='c910f7ab'/>
<pointer-type-def type-id='680dea0f' size-in-bits='64' id='9171a628'/>
<pointer-type-def type-id='e03cef18' size-in-bits='64' id='31cc9c01'/>
<pointer-type-def type-id='d344c91e' size-in-bits='64' id='161c31db'/>
<pointer-type-def type-id='c78d5a84' size-in-bits='64' id='2a353c4d'/>
<pointer-type-def type-id='10add16d' size-in-bits='64' id='33232300'/>
<pointer-type-def type-id='5cbbc808' size-in-bits='64' id='424d33b3'/>
<pointer-type-def type-id='8d15ce23' size-in-bits='64' id='ebc0a4bf'/>
<pointer-type-def type-id='d0d79f02' size-in-bits='64' id='6d0c5c5f'/>
<pointer-type-def type-id='0c20fa0c' size-in-bits='64' id='eeaceed1'/>
<pointer-type-def type-id='ae267c35' size-in-bits='64' id='eee6b05c'/>
<pointer-type-def type-id='b1a8c149' size-in-bits='64' id='1dc78f18'/>
<pointer-type-def type-id='7ec9e279' size-in-bits='64' id='d8b35632'/>
<pointer-type-def type-id='2e76c9c0' size-in-bits='64' id='ea73e6f7'/>
<pointer-type-def type-id='0b2648a0' size-in-bits='64' id='21ec84cf'/>
<pointer-type-def type-id='3efe69b3' size-in-bits='64' id='9bc87150'/>
<pointer-type-def type-id='543cd0b7' size-in-bits='64' id='5b25b1fb'/>
<pointer-type-def type-id='18c075b9' size-in-bits='64' id='2ef1d23d'/>
<pointer-type-def type-id='7c41ed59' size-in-bits='64' id='4183f9ae'/>
<pointer-type-def type-id='3955662d' size-in-bits='64' id='8f2b9370'/>
<pointer-type-def type-id='3bda10c5' size-in-bits='64' id='979e43e4'/>
<pointer-type-def type-id='13954bf0' size-in-bits='64' id='e0196a57'/>
<pointer-type-def type-id='96d1dc15' size-in-bits='64' id='54bcadf8'/>
<pointer-type-def type-id='68a5d391' size-in-bits='64' id='9971b080'/>
<pointer-type-def type-id='6181a9a7' size-in-bits='64' id='a2e4ef08'/>
<pointer-type-def type-id='d08eb0e9' size-in-bits='64' id='c4096a24'/>
<pointer-type-def type-id='0249fc2c' size-in-bits='64' id='7780d48d'/>
<pointer-type-def type-id='da6cdf58' size-in-bits='64' id='3e73c103'/>
<pointer-type-def type-id='f2b74da7' size-in-bits='64' id='eead2d2e'/>
<pointer-type-def type-id='40675b03' size-in-bits='64' id='8fa47aaf'/>
<pointer-type-def type-id='567d4edc' size-in-bits='64' id='3bb85e5e'/>
<pointer-type-def type-id='2fe3139e' size-in-bits='64' id='582c1220'/>
<pointer-type-def type-id='942ea836' size-in-bits='64' id='7fce2625'/>
<pointer-type-def type-id='2f8f85dd' size-in-bits='64' id='d69fd71c'/>
<pointer-type-def type-id='af6c7140' size-in-bits='64' id='f595e023'/>
<pointer-type-def type-id='0dd5cc65' size-in-bits='64' id='d8dd20ca'/>
<pointer-type-def type-id='b936eb39' size-in-bits='64' id='4545ce6e'/>
<pointer-type-def type-id='963633dd' size-in-bits='64' id='dcfa7286'/>
<pointer-type-def type-id='3c6767a6' size-in-bits='64' id='afcf54bd'/>
<pointer-type-def type-id='3a419da9' size-in-bits='64' id='cb6bfaee'/>
<pointer-type-def type-id='3c7515c3' size-in-bits='64' id='dbbe1d5a'/>
<pointer-type-def type-id='3572954d' size-in-bits='64' id='f492c2d4'/>
<pointer-type-def type-id='db19dcdc' size-in-bits='64' id='94d8c6b1'/>
<pointer-type-def type-id='5df033b1' size-in-bits='64' id='e2d70b34'/>
<pointer-type-def type-id='cd0d950e' size-in-bits='64' id='7d6668eb'/>
<pointer-type-def type-id='65337d05' size-in-bits='64' id='1595b5c0'/>
<pointer-type-def type-id='50aa91d6' size-in-bits='64' id='d8c2e40b'/>
<pointer-type-def type-id='40ac6523' size-in-bits='64' id='eae8e6ee'/>
<pointer-type-def type-id='e545a2e6' size-in-bits='64' id='207828c5'/>
<pointer-type-def type-id='927588e4' size-in-bits='64' id='503a43f5'/>
<pointer-type-def type-id='de9225ed' size-in-bits='64' id='8341380e'/>
<pointer-type-def type-id='75e346ca' size-in-bits='64' id='37a1446b'/>
<pointer-type-def type-id='c2d8bdbe' size-in-bits='64' id='9807a63d'/>
<pointer-type-def type-id='935884ce' size-in-bits='64' id='6bfeae41'/>
<pointer-type-def type-id='47000d61' size-in-bits='64' id='81dce41e'/>
<pointer-type-def type-id='f13e5913' size-in-bits='64' id='e9a9b9fe'/>
<pointer-type-def type-id='cf70ac61' size-in-bits='64' id='0f9e21ec'/>
<pointer-type-def type-id='05045683' size-in-bits='64' id='2f3d13d6'/>
<pointer-type-def type-id='ece82b65' size-in-bits='64' id='43b2bdf2'/>
<pointer-type-def type-id='a36869ec' size-in-bits='64' id='9349086e'/>
<pointer-type-def type-id='4f5a2fd9' size-in-bits='64' id='8f538f88'/>
<pointer-type-def type-id='d0291135' size-in-bits='64' id='037c9db2'/>
<pointer-type-def type-id='7a104342' size-in-bits='64' id='f9f6e751'/>
<pointer-type-def type-id='2a0a1947' size-in-bits='64' id='ade2d972'/>
<pointer-type-def type-id='187ca8b4' size-in-bits='64' id='78046221'/>
<pointer-type-def type-id='612887dc' size-in-bits='64' id='16d30ee3'/>
<pointer-type-def type-id='b318ab5b' size-in-bits='64' id='efc590b0'/>
<pointer-type-def type-id='21e4c555' size-in-bits='64' id='791a11cc'/>
<pointer-type-def type-id='76b1b7bd' size-in-bits='64' id='5a5e541a'/>
<pointer-type-def type-id='e55555b7' size-in-bits='64' id='4365d593'/>
<pointer-type-def type-id='4786ae03' size-in-bits='64' id='9db1ccb0'/>
<pointer-type-def type-id='0d6bc14e' size-in-bits='64' id='ea1f740f'/>
<pointer-type-def type-id='700ab133' size-in-bits='64' id='ac30f232'/>
<pointer-type-def type-id='d658b8ca' size-in-bits='64' id='df412fd9'/>
<pointer-type-def type-id='768c5022' size-in-bits='64' id='ad81f5c5'/>
<pointer-type-def type-id='a20437ca' size-in-bits='64' id='9b05335b'/>
<pointer-type-def type-id='fe13f10e' size-in-bits='64' id='d8ef1119'/>
<pointer-type-def type-id='77721ada' size-in-bits='64' id='0663d7a5'/>
<pointer-type-def type-id='aa104dff' size-in-bits='64' id='0bf4b423'/>
<pointer-type-def type-id='8cd4701b' size-in-bits='64' id='2591afc7'/>
<pointer-type-def type-id='1020d2f1' size-in-bits='64' id='c959ed0d'/>
<pointer-type-def type-id='a65dd9f4' size-in-bits='64' id='99d6a376'/>
<pointer-type-def type-id='684a82bc' size-in-bits='64' id='2e6dc43e'/>
<pointer-type-def type-id='ddf2c784' size-in-bits='64' id='cfb60306'/>
<pointer-type-def type-id='92e637ff' size-in-bits='64' id='6b2d7cf3'/>
<pointer-type-def type-id='046c31c6' size-in-bits='64' id='56493439'/>
<pointer-type-def type-id='d4397e90' size-in-bits='64' id='f3446647'/>
<pointer-type-def type-id='fb5b83e2' size-in-bits='64' id='98faa685'/>
<pointer-type-def type-id='719e3680' size-in-bits='64' id='2e8a08b1'/>
<pointer-type-def type-id='a714ed67' size-in-bits='64' id='0ba9ffb2'/>
<pointer-type-def type-id='bd1b21b2' size-in-bits='64' id='ddee9e84'/>
<pointer-type-def type-id='f1f9027f' size-in-bits='64' id='b13b98e3'/>
<pointer-type-def type-id='7df5f2e1' size-in-bits='64' id='8e0fbfe5'/>
<pointer-type-def type-id='d272e4e0' size-in-bits='64' id='9b1abb9a'/>
<pointer-type-def type-id='8b9f2fa2' size-in-bits='64' id='37474074'/>
<pointer-type-def type-id='12d0baed' size-in-bits='64' id='33091a41'/>
<pointer-type-def type-id='12d0baee' size-in-bits='64' id='33091a42'/>
<pointer-type-def type-id='2e2b19ff' size-in-bits='64' id='bd8e2c8b'/>
<pointer-type-def type-id='941c23f5' size-in-bits='64' id='2f4852d9'/>
<pointer-type-def type-id='494add0a' size-in-bits='64' id='c580c4ec'/>
<pointer-type-def type-id='67a65603' size-in-bits='64' id='ea39b6c7'/>
<pointer-type-def type-id='a97ee81a' size-in-bits='64' id='9e034b1c'/>
<pointer-type-def type-id='3a4d4b48' size-in-bits='64' id='4ee7eb72'/>
<pointer-type-def type-id='72cf6688' size-in-bits='64' id='e50bacc2'/>
<pointer-type-def type-id='d9876263' size-in-bits='64' id='0bb0cfbf'/>
<pointer-type-def type-id='9edd689f' size-in-bits='64' id='cfafb063'/>
<pointer-type-def type-id='10b9db94' size-in-bits='64' id='8365d4a6'/>
<pointer-type-def type-id='fea9c5a0' size-in-bits='64' id='e8f8533a'/>
<pointer-type-def type-id='56d3fc55' size-in-bits='64' id='e820a3d1'/>
<pointer-type-def type-id='4781cbb2' size-in-bits='64' id='cd9d8c44'/>
<pointer-type-def type-id='80af8465' size-in-bits='64' id='57409061'/>
<pointer-type-def type-id='db187706' size-in-bits='64' id='b6c05180'/>
<pointer-type-def type-id='c1794e9f' size-in-bits='64' id='2c491dd3'/>
<pointer-type-def type-id='bb6d2b70' size-in-bits='64' id='6fee20ba'/>
<pointer-type-def type-id='929c2961' size-in-bits='64' id='849ad095'/>
<pointer-type-def type-id='8ed0cad1' size-in-bits='64' id='60ad40c5'/>
<pointer-type-def type-id='347655d5' size-in-bits='64' id='05b99491'/>
<pointer-type-def type-id='2f2bc66f' size-in-bits='64' id='634db303'/>
<pointer-type-def type-id='a8daf895' size-in-bits='64' id='3e6ff529'/>
<pointer-type-def type-id='ef8e2715' size-in-bits='64' id='6f581809'/>
<pointer-type-def type-id='ee0a0372' size-in-bits='64' id='d6ad93dc'/>
<pointer-type-def type-id='b6016b77' size-in-bits='64' id='4b2a44cb'/>
<pointer-type-def type-id='9f35a0fe' size-in-bits='64' id='0a28ce50'/>
<pointer-type-def type-id='058ba0b3' size-in-bits='64' id='eabd3a5f'/>
<pointer-type-def type-id='43f45829' size-in-bits='64' id='22ad0495'/>
<pointer-type-def type-id='c27e8b9b' size-in-bits='64' id='54b1b4e7'/>
<pointer-type-def type-id='1520e9c6' size-in-bits='64' id='37a70d08'/>
<pointer-type-def type-id='45595da2' size-in-bits='64' id='111562fc'/>
<pointer-type-def type-id='4c93e999' size-in-bits='64' id='bed53ced'/>
<pointer-type-def type-id='15f4f291' size-in-bits='64' id='cc7e8aed'/>
<pointer-type-def type-id='60c80f3b' size-in-bits='64' id='7cce6027'/>
<pointer-type-def type-id='45595da3' size-in-bits='64' id='111562fd'/>
<pointer-type-def type-id='553c9195' size-in-bits='64' id='13c03661'/>
<pointer-type-def type-id='16898b6d' size-in-bits='64' id='172cf711'/>
<pointer-type-def type-id='615e90fa' size-in-bits='64' id='1c36ba24'/>
<pointer-type-def type-id='32c774ec' size-in-bits='64' id='6577fd56'/>
<pointer-type-def type-id='16eb5af0' size-in-bits='64' id='0cf2dfb2'/>
<pointer-type-def type-id='b9e06fa9' size-in-bits='64' id='e1151a7d'/>
<pointer-type-def type-id='5c36b39f' size-in-bits='64' id='ab7e4da3'/>
<pointer-type-def type-id='6d48c3b0' size-in-bits='64' id='c305dbea'/>
<pointer-type-def type-id='c371fca4' size-in-bits='64' id='74f8cfa6'/>
<pointer-type-def type-id='f7ba64d4' size-in-bits='64' id='5d9ef83e'/>
<pointer-type-def type-id='23d8fdf4' size-in-bits='64' id='c4c8e3fe'/>
<pointer-type-def type-id='d232deff' size-in-bits='64' id='1d2d423b'/>
<pointer-type-def type-id='42370e38' size-in-bits='64' id='22e8dcf2'/>
<pointer-type-def type-id='ba25117b' size-in-bits='64' id='f021fc3f'/>
<pointer-type-def type-id='dd61f85e' size-in-bits='64' id='a73d3700'/>
<pointer-type-def type-id='d7216cc7' size-in-bits='64' id='4ef04cf3'/>
<pointer-type-def type-id='529af06e' size-in-bits='64' id='71b06868'/>
<pointer-type-def type-id='f325250d' size-in-bits='64' id='8e48a299'/>
<pointer-type-def type-id='7ccd5e36' size-in-bits='64' id='39141dd8'/>
<pointer-type-def type-id='dc991c7f' size-in-bits='64' id='32a14e83'/>
<pointer-type-def type-id='4e9e66dd' size-in-bits='64' id='7b206ed9'/>
<pointer-type-def type-id='ec4c2a67' size-in-bits='64' id='00b1dc23'/>
<pointer-type-def type-id='2589200d' size-in-bits='64' id='6e0c4719'/>
<pointer-type-def type-id='e9b77518' size-in-bits='64' id='a97dddb2'/>
<pointer-type-def type-id='c6d85217' size-in-bits='64' id='ce78d78b'/>
<pointer-type-def type-id='7662330c' size-in-bits='64' id='d4b58c3e'/>
<pointer-type-def type-id='9222f651' size-in-bits='64' id='6b7aa6ad'/>
<pointer-type-def type-id='d303e5df' size-in-bits='64' id='a29c1f43'/>
<pointer-type-def type-id='2c98a655' size-in-bits='64' id='d87b3629'/>
<pointer-type-def type-id='32c774ed' size-in-bits='64' id='6577fd57'/>
<pointer-type-def type-id='93c1f0f4' size-in-bits='64' id='92d434ae'/>
<pointer-type-def type-id='140f66e9' size-in-bits='64' id='537bd81d'/>
<pointer-type-def type-id='55f70a12' size-in-bits='64' id='7517d8b4'/>
<pointer-type-def type-id='cb4c6613' size-in-bits='64' id='ac10eaaf'/>
<pointer-type-def type-id='01483ccd' size-in-bits='64' id='d2dd5fa9'/>
<pointer-type-def type-id='2ea6c9ad' size-in-bits='64' id='6213d771'/>
<pointer-type-def type-id='5851d978' size-in-bits='64' id='09ee4332'/>
<pointer-type-def type-id='d84a25c5' size-in-bits='64' id='c2a3f9b9'/>
<pointer-type-def type-id='e04cef5e' size-in-bits='64' id='106788b0'/>
<pointer-type-def type-id='da7dfac1' size-in-bits='64' id='a036dc6d'/>
<pointer-type-def type-id='af3355f7' size-in-bits='64' id='ebed25f3'/>
<pointer-type-def type-id='1434619e' size-in-bits='64' id='e50555c0'/>
<pointer-type-def type-id='af2b11c9' size-in-bits='64' id='6b6cc0bd'/>
<pointer-type-def type-id='174db0a8' size-in-bits='64' id='114ce48a'/>
<pointer-type-def type-id='679d398d' size-in-bits='64' id='6f3eaf61'/>
<pointer-type-def type-id='fb13e78f' size-in-bits='64' id='869c61d3'/>
<pointer-type-def type-id='14107dc1' size-in-bits='64' id='db117d85'/>
<pointer-type-def type-id='981e4661' size-in-bits='64' id='238478cd'/>
<pointer-type-def type-id='c8fec5b3' size-in-bits='64' id='9c589cf7'/>
<pointer-type-def type-id='82e2d975' size-in-bits='64' id='372e2211'/>
<pointer-type-def type-id='fcd961d7' size-in-bits='64' id='d40457eb'/>
<pointer-type-def type-id='8de267a6' size-in-bits='64' id='f4248d88'/>
<pointer-type-def type-id='5535b59f' size-in-bits='64' id='bd7eb4d3'/>
<pointer-type-def type-id='c5ca5091' size-in-bits='64' id='e5598f45'/>
<pointer-type-def type-id='6ac373d7' size-in-bits='64' id='307a8cbb'/>
<pointer-type-def type-id='2cdf6f18' size-in-bits='64' id='610c183a'/>
<pointer-type-def type-id='0addf0a8' size-in-bits='64' id='1222bbca'/>
<pointer-type-def type-id='a636a94c' size-in-bits='64' id='1cfda13e'/>
<pointer-type-def type-id='21c4759c' size-in-bits='64' id='9cb75c6e'/>
<pointer-type-def type-id='5907d45a' size-in-bits='64' id='079ab2fc'/>
<pointer-type-def type-id='8eca718a' size-in-bits='64' id='8203642c'/>
<pointer-type-def type-id='45eb1c1b' size-in-bits='64' id='4346c0cf'/>
<pointer-type-def type-id='590cbd35' size-in-bits='64' id='af684e69'/>
<pointer-type-def type-id='d6ebecb6' size-in-bits='64' id='2b7cf700'/>
<pointer-type-def type-id='ac0566f2' size-in-bits='64' id='4bc0701c'/>
<pointer-type-def type-id='71370bba' size-in-bits='64' id='cea0c86c'/>
<pointer-type-def type-id='86d01b62' size-in-bits='64' id='86cbf0fc'/>
<pointer-type-def type-id='b49bd9fc' size-in-bits='64' id='97ff223e'/>
<pointer-type-def type-id='5ab6ad5d' size-in-bits='64' id='3194ac49'/>
<pointer-type-def type-id='d563ae53' size-in-bits='64' id='6b4826b7'/>
<qualified-type-def type-id='0ba9ffb2' const='yes' id='683fe23d'/>
<pointer-type-def type-id='683fe23d' size-in-bits='64' id='3390ea35'/>
<pointer-type-def type-id='0ba9ffb2' size-in-bits='64' id='f49d5c48'/>
<pointer-type-def type-id='80206f2f' size-in-bits='64' id='4aa95d70'/>
<pointer-type-def type-id='32e6f175' size-in-bits='64' id='59379fa9'/>
<pointer-type-def type-id='fb64d1e5' size-in-bits='64' id='32002edc'/>
<pointer-type-def type-id='32771d23' size-in-bits='64' id='c556048f'/>
<pointer-type-def type-id='c18a09fe' size-in-bits='64' id='a29f54f8'/>
<pointer-type-def type-id='f138cb32' size-in-bits='64' id='2b7131f9'/>
<pointer-type-def type-id='c0dbc3d0' size-in-bits='64' id='3ef2551f'/>
<pointer-type-def type-id='d43d4fab' size-in-bits='64' id='6bc0ed96'/>
<pointer-type-def type-id='276427e1' size-in-bits='64' id='1db260e5'/>
<pointer-type-def type-id='5113b296' size-in-bits='64' id='70487b28'/>
<pointer-type-def type-id='a97ab237' size-in-bits='64' id='76fb9053'/>
<pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
<pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
<pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
<pointer-type-def type-id='b57738c9' size-in-bits='64' id='b54cbd05'/>
<pointer-type-def type-id='1d59b854' size-in-bits='64' id='911c9c56'/>
<pointer-type-def type-id='94ba001e' size-in-bits='64' id='ae4c4a18'/>
<pointer-type-def type-id='e55106cf' size-in-bits='64' id='1ed3ecb3'/>
<pointer-type-def type-id='3f18b206' size-in-bits='64' id='009108e0'/>
<pointer-type-def type-id='782a0b9d' size-in-bits='64' id='4af53981'/>
<pointer-type-def type-id='f7eb5748' size-in-bits='64' id='3c0ed3a2'/>
<pointer-type-def type-id='b3fd509b' size-in-bits='64' id='e65cfcb7'/>
<pointer-type-def type-id='864b559f' size-in-bits='64' id='974b33cb'/>
<pointer-type-def type-id='510ba006' size-in-bits='64' id='cd888d88'/>
<pointer-type-def type-id='02ca8a8c' size-in-bits='64' id='af82ea86'/>
<pointer-type-def type-id='1d2ef02a' size-in-bits='64' id='1dc0dacc'/>
<pointer-type-def type-id='fa72aaf4' size-in-bits='64' id='45415206'/>
<pointer-type-def type-id='18f5d30a' size-in-bits='64' id='4197b8b4'/>
<pointer-type-def type-id='81840b03' size-in-bits='64' id='fa5ea89f'/>
<pointer-type-def type-id='51619440' size-in-bits='64' id='4c11ed72'/>
<pointer-type-def type-id='4448c591' size-in-bits='64' id='341cede5'/>
<pointer-type-def type-id='dfc4a342' size-in-bits='64' id='ec3d7bec'/>
<pointer-type-def type-id='9d4b7176' size-in-bits='64' id='954b0870'/>
<pointer-type-def type-id='c2464f57' size-in-bits='64' id='992fe423'/>
<pointer-type-def type-id='c3b5cb9a' size-in-bits='64' id='6f3035bc'/>
<pointer-type-def type-id='09abe67f' size-in-bits='64' id='0018578b'/>
<pointer-type-def type-id='21d335e2' size-in-bits='64' id='0ee825ec'/>
<pointer-type-def type-id='0b26aa14' size-in-bits='64' id='8561347e'/>
<pointer-type-def type-id='14e9a70c' size-in-bits='64' id='88aa62f6'/>
<pointer-type-def type-id='28f84f33' size-in-bits='64' id='5781e367'/>
<pointer-type-def type-id='298472d9' size-in-bits='64' id='fd928ccd'/>
<pointer-type-def type-id='125d5159' size-in-bits='64' id='c0f93f05'/>
<pointer-type-def type-id='f25ad955' size-in-bits='64' id='85f1d329'/>
<pointer-type-def type-id='71439b8b' size-in-bits='64' id='522bbe1f'/>
<pointer-type-def type-id='eea26fea' size-in-bits='64' id='af08971c'/>
<pointer-type-def type-id='a22a5024' size-in-bits='64' id='230589fe'/>
<pointer-type-def type-id='ec75fab9' size-in-bits='64' id='f81ef9bd'/>
<pointer-type-def type-id='e0b0f54f' size-in-bits='64' id='5daf4a0b'/>
<pointer-type-def type-id='dfd565da' size-in-bits='64' id='a5ab4834'/>
<pointer-type-def type-id='4bb3fd82' size-in-bits='64' id='3f7d379c'/>
<pointer-type-def type-id='735e660c' size-in-bits='64' id='be8347d6'/>
<pointer-type-def type-id='8ed36e3b' size-in-bits='64' id='1b70636f'/>
<pointer-type-def type-id='31a09961' size-in-bits='64' id='225b32fd'/>
<pointer-type-def type-id='08072315' size-in-bits='64' id='0e883f01'/>
<pointer-type-def type-id='4e730a50' size-in-bits='64' id='c19a2872'/>
<pointer-type-def type-id='07e3ea6e' size-in-bits='64' id='80bdd448'/>
<pointer-type-def type-id='e9540c1b' size-in-bits='64' id='70ba1157'/>
<pointer-type-def type-id='42620273' size-in-bits='64' id='a9e4d4af'/>
<pointer-type-def type-id='84194438' size-in-bits='64' id='1ff09bd2'/>
<pointer-type-def type-id='cd41124d' size-in-bits='64' id='526b4351'/>
<pointer-type-def type-id='c0930a7f' size-in-bits='64' id='c72fab2b'/>
<pointer-type-def type-id='1687f8c3' size-in-bits='64' id='bc9b34d7'/>
<pointer-type-def type-id='70ccc850' size-in-bits='64' id='ee91fcf2'/>
<pointer-type-def type-id='f7b8ed89' size-in-bits='64' id='c9761545'/>
<pointer-type-def type-id='75d8d4e9' size-in-bits='64' id='665fd50d'/>
<pointer-type-def type-id='c416b8b9' size-in-bits='64' id='2b1afafd'/>
<pointer-type-def type-id='1fbd9c8b' size-in-bits='64' id='6b9a9f4f'/>
<pointer-type-def type-id='cde2ac57' size-in-bits='64' id='26517263'/>
<pointer-type-def type-id='465e7073' size-in-bits='64' id='b66916b7'/>
<pointer-type-def type-id='603a4946' size-in-bits='64' id='3e054618'/>
<pointer-type-def type-id='47927ae3' size-in-bits='64' id='e1899737'/>
<pointer-type-def type-id='71c20317' size-in-bits='64' id='63829ebb'/>
<pointer-type-def type-id='f6026925' size-in-bits='64' id='4eb98479'/>
<pointer-type-def type-id='eb353c2b' size-in-bits='64' id='046e002f'/>
<pointer-type-def type-id='00d614be' size-in-bits='64' id='089638d0'/>
<pointer-type-def type-id='0e04c1a8' size-in-bits='64' id='06caac4a'/>
<pointer-type-def type-id='ab247575' size-in-bits='64' id='b2baa231'/>
<pointer-type-def type-id='4ee8f4fc' size-in-bits='64' id='ab6b1536'/>
<pointer-type-def type-id='b1c025be' size-in-bits='64' id='ffedc030'/>
<pointer-type-def type-id='12640e1c' size-in-bits='64' id='2f26f8ae'/>
<pointer-type-def type-id='208d00de' size-in-bits='64' id='be7a63d0'/>
<pointer-type-def type-id='82d0d8fb' size-in-bits='64' id='22e333df'/>
<pointer-type-def type-id='7aa0df1e' size-in-bits='64' id='575ce620'/>
<pointer-type-def type-id='3e822077' size-in-bits='64' id='61fe2203'/>
<pointer-type-def type-id='fa608bf6' size-in-bits='64' id='332f9f28'/>
<pointer-type-def type-id='2e4e328e' size-in-bits='64' id='de9f03e8'/>
<pointer-type-def type-id='d003ef23' size-in-bits='64' id='0b71b5e7'/>
<pointer-type-def type-id='9cbce792' size-in-bits='64' id='d052adec'/>
<pointer-type-def type-id='92121900' size-in-bits='64' id='7ff96812'/>
<pointer-type-def type-id='4c2a794c' size-in-bits='64' id='7c9f9efe'/>
<pointer-type-def type-id='4024c1dc' size-in-bits='64' id='de574cf6'/>
<pointer-type-def type-id='d4e9e5d6' size-in-bits='64' id='4146a888'/>
<pointer-type-def type-id='396798f4' size-in-bits='64' id='2cc5d57e'/>
<pointer-type-def type-id='4a72cb27' size-in-bits='64' id='85ed0173'/>
<pointer-type-def type-id='42a3115f' size-in-bits='64' id='7a7883b3'/>
<pointer-type-def type-id='bb2590b1' size-in-bits='64' id='37761795'/>
<pointer-type-def type-id='c7ef4c7d' size-in-bits='64' id='99ffdc01'/>
<pointer-type-def type-id='bd3c783d' size-in-bits='64' id='877e70c1'/>
<pointer-type-def type-id='51886ac9' size-in-bits='64' id='9119c45d'/>
<pointer-type-def type-id='0e1db350' size-in-bits='64' id='fb62cfb2'/>
<pointer-type-def type-id='8a0fbd08' size-in-bits='64' id='a5043282'/>
<pointer-type-def type-id='8ddfc597' size-in-bits='64' id='611c3d93'/>
<pointer-type-def type-id='67b6c624' size-in-bits='64' id='7f741e96'/>
<pointer-type-def type-id='9a762bc3' size-in-bits='64' id='6ce82e1f'/>
<pointer-type-def type-id='7b4d0dc6' size-in-bits='64' id='23954020'/>
<pointer-type-def type-id='c709aba8' size-in-bits='64' id='d306aa3a'/>
<pointer-type-def type-id='71d9360b' size-in-bits='64' id='4979923f'/>
<pointer-type-def type-id='30287844' size-in-bits='64' id='f57d22ce'/>
<pointer-type-def type-id='32f5c1a2' size-in-bits='64' id='79c42cec'/>
<pointer-type-def type-id='7dd97801' size-in-bits='64' id='f6c8a2cd'/>
<pointer-type-def type-id='e1e0fe4c' size-in-bits='64' id='646763f6'/>
<pointer-type-def type-id='134c46e6' size-in-bits='64' id='3ffc5938'/>
<pointer-type-def type-id='a97ab238' size-in-bits='64' id='76fb9054'/>
<pointer-type-def type-id='a0e5394b' size-in-bits='64' id='5b9b1e77'/>
<pointer-type-def type-id='3b8692a0' size-in-bits='64' id='cbb0fcba'/>
<pointer-type-def type-id='63780d67' size-in-bits='64' id='4d00f683'/>
<pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
<pointer-type-def type-id='b1345d38' size-in-bits='64' id='d02aff52'/>
<pointer-type-def type-id='225aa957' size-in-bits='64' id='64156213'/>
<pointer-type-def type-id='32efe300' size-in-bits='64' id='17a94daa'/>
<pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
<pointer-type-def type-id='9f0eb6d2' size-in-bits='64' id='eddee094'/>
<pointer-type-def type-id='e438ddbc' size-in-bits='64' id='ca752cae'/>
<pointer-type-def type-id='4c8c2c48' size-in-bits='64' id='618c3592'/>
<pointer-type-def type-id='3cf6c351' size-in-bits='64' id='cd2bc27d'/>
<pointer-type-def type-id='7f25f647' size-in-bits='64' id='267d909b'/>
<pointer-type-def type-id='5dce7537' size-in-bits='64' id='385ec35b'/>
<pointer-type-def type-id='c7d020eb' size-in-bits='64' id='831cbb47'/>
<pointer-type-def type-id='3a5bfb76' size-in-bits='64' id='ef979ae0'/>
<pointer-type-def type-id='b21a6a67' size-in-bits='64' id='522b11db'/>
<pointer-type-def type-id='c0e510b9' size-in-bits='64' id='71bbbf2d'/>
<pointer-type-def type-id='362e9d49' size-in-bits='64' id='faf521bd'/>
<pointer-type-def type-id='c9756ce9' size-in-bits='64' id='88e5389d'/>
<pointer-type-def type-id='783f55af' size-in-bits='64' id='bf6e9453'/>
<pointer-type-def type-id='7617e529' size-in-bits='64' id='bc3f8865'/>
<pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
<pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
<pointer-type-def type-id='77e37c1e' size-in-bits='64' id='ff84c9d8'/>
<pointer-type-def type-id='775d3982' size-in-bits='64' id='6032f894'/>
<pointer-type-def type-id='cd5d79f4' size-in-bits='64' id='5ad9edb6'/>
<class-decl name='DLManagedTensor' is-struct='yes' is-declaration-only='yes' id='4572a18f'/>
<class-decl name='DLManagedTensorVersioned' is-struct='yes' is-declaration-only='yes' id='9089c088'/>
<class-decl name='fy_csr' is-struct='yes' is-declaration-only='yes' id='7dcf2293'/>
<class-decl name='fy_device' is-struct='yes' is-declaration-only='yes' id='7408b273'/>
<class-decl name='fy_file' is-struct='yes' is-declaration-only='yes' id='ac0646c3'/>
<class-decl name='fy_generator' is-struct='yes' is-declaration-only='yes' id='43202442'/>
<class-decl name='fy_kernel' is-struct='yes' is-declaration-only='yes' id='c6368a58'/>
<class-decl name='fy_pin' is-struct='yes' is-declaration-only='yes' id='f8c90914'/>
<class-decl name='fy_recording' is-struct='yes' is-declaration-only='yes' id='6ac479ec'/>
<class-decl name='fy_sparse' is-struct='yes' is-declaration-only='yes' id='19de47a5'/>
<class-decl name='fy_tensor' is-struct='yes' is-declaration-only='yes' id='b90a9aa4'/>
<class-decl name='fy_timer' is-struct='yes' is-declaration-only='yes' id='9b62f3a2'/>
<class-decl name='fy_transfer' is-struct='yes' is-declaration-only='yes' id='ff50e706'/>
<type-decl name='void' id='48b5725f'/>
<var-decl name='to_fy_abs' type-id='0bb0cfbf' elf-symbol-id='to_fy_abs'/>
<var-decl name='to_fy_acos' type-id='0bb0cfbf' elf-symbol-id='to_fy_acos'/>
<var-decl name='to_fy_acosh' type-id='0bb0cfbf' elf-symbol-id='to_fy_acosh'/>
<var-decl name='to_fy_add' type-id='849ad095' elf-symbol-id='to_fy_add'/>
<var-decl name='to_fy_all' type-id='74f8cfa6' elf-symbol-id='to_fy_all'/>
<var-decl name='to_fy_all_axes' type-id='b54cbd05' elf-symbol-id='to_fy_all_axes'/>
<var-decl name='to_fy_any' type-id='74f8cfa6' elf-symbol-id='to_fy_any'/>
<var-decl name='to_fy_arange' type-id='869c61d3' elf-symbol-id='to_fy_arange'/>
<var-decl name='to_fy_arange_int' type-id='bd7eb4d3' elf-symbol-id='to_fy_arange_int'/>
<var-decl name='to_fy_arange_uint' type-id='e5598f45' elf-symbol-id='to_fy_arange_uint'/>
<var-decl name='to_fy_argmax' type-id='74f8cfa6' elf-symbol-id='to_fy_argmax'/>
<var-decl name='to_fy_argmin' type-id='74f8cfa6' elf-symbol-id='to_fy_argmin'/>
<var-decl name='to_fy_argpartition' type-id='c2a3f9b9' elf-symbol-id='to_fy_argpartition'/>
<var-decl name='to_fy_argsort' type-id='0cf2dfb2' elf-symbol-id='to_fy_argsort'/>
<var-decl name='to_fy_as_strided' type-id='39141dd8' elf-symbol-id='to_fy_as_strided'/>
<var-decl name='to_fy_asin' type-id='0bb0cfbf' elf-symbol-id='to_fy_asin'/>
<var-decl name='to_fy_asinh' type-id='0bb0cfbf' elf-symbol-id='to_fy_asinh'/>
<var-decl name='to_fy_assign' type-id='ab6b1536' elf-symbol-id='to_fy_assign'/>
<var-decl name='to_fy_assign_element' type-id='22e333df' elf-symbol-id='to_fy_assign_element'/>
<var-decl name='to_fy_astype' type-id='a97dddb2' elf-symbol-id='to_fy_astype'/>
<var-decl name='to_fy_atan' type-id='0bb0cfbf' elf-symbol-id='to_fy_atan'/>
<var-decl name='to_fy_atan2' type-id='849ad095' elf-symbol-id='to_fy_atan2'/>
<var-decl name='to_fy_atanh' type-id='0bb0cfbf' elf-symbol-id='to_fy_atanh'/>
<var-decl name='to_fy_attention' type-id='22ad0495' elf-symbol-id='to_fy_attention'/>
<var-decl name='to_fy_avg_pool1d' type-id='22e8dcf2' elf-symbol-id='to_fy_avg_pool1d'/>
<var-decl name='to_fy_avg_pool2d' type-id='22e8dcf2' elf-symbol-id='to_fy_avg_pool2d'/>
<var-decl name='to_fy_backend_check' type-id='4c11ed72' elf-symbol-id='to_fy_backend_check'/>
<var-decl name='to_fy_backend_name' type-id='8f576f9b' elf-symbol-id='to_fy_backend_name'/>
<var-decl name='to_fy_binary_closing' type-id='ce78d78b' elf-symbol-id='to_fy_binary_closing'/>
<var-decl name='to_fy_binary_dilation' type-id='ce78d78b' elf-symbol-id='to_fy_binary_dilation'/>
<var-decl name='to_fy_binary_erosion' type-id='ce78d78b' elf-symbol-id='to_fy_binary_erosion'/>
<var-decl name='to_fy_binary_opening' type-id='ce78d78b' elf-symbol-id='to_fy_binary_opening'/>
<var-decl name='to_fy_bincount' type-id='e820a3d1' elf-symbol-id='to_fy_bincount'/>
<var-decl name='to_fy_bitwise_and' type-id='849ad095' elf-symbol-id='to_fy_bitwise_and'/>
<var-decl name='to_fy_bitwise_count' type-id='0bb0cfbf' elf-symbol-id='to_fy_bitwise_count'/>
<var-decl name='to_fy_bitwise_invert' type-id='0bb0cfbf' elf-symbol-id='to_fy_bitwise_invert'/>
<var-decl name='to_fy_bitwise_left_shift' type-id='849ad095' elf-symbol-id='to_fy_bitwise_left_shift'/>
<var-decl name='to_fy_bitwise_or' type-id='849ad095' elf-symbol-id='to_fy_bitwise_or'/>
<var-decl name='to_fy_bitwise_right_shift' type-id='849ad095' elf-symbol-id='to_fy_bitwise_right_shift'/>
<var-decl name='to_fy_bitwise_xor' type-id='849ad095' elf-symbol-id='to_fy_bitwise_xor'/>
<var-decl name='to_fy_bool' type-id='8e0fbfe5' elf-symbol-id='to_fy_bool'/>
<var-decl name='to_fy_broadcast_arrays' type-id='23954020' elf-symbol-id='to_fy_broadcast_arrays'/>
<var-decl name='to_fy_broadcast_shapes' type-id='4146a888' elf-symbol-id='to_fy_broadcast_shapes'/>
<var-decl name='to_fy_broadcast_to' type-id='c305dbea' elf-symbol-id='to_fy_broadcast_to'/>
<var-decl name='to_fy_cache_clear' type-id='fa5ea89f' elf-symbol-id='to_fy_cache_clear'/>
<var-decl name='to_fy_cache_info' type-id='c9761545' elf-symbol-id='to_fy_cache_info'/>
<var-decl name='to_fy_can_cast' type-id='2390dc74' elf-symbol-id='to_fy_can_cast'/>
<var-decl name='to_fy_cbrt' type-id='0bb0cfbf' elf-symbol-id='to_fy_cbrt'/>
<var-decl name='to_fy_ceil' type-id='0bb0cfbf' elf-symbol-id='to_fy_ceil'/>
<var-decl name='to_fy_cg' type-id='877e70c1' elf-symbol-id='to_fy_cg'/>
<var-decl name='to_fy_cholesky' type-id='cfafb063' elf-symbol-id='to_fy_cholesky'/>
<var-decl name='to_fy_clip' type-id='eabd3a5f' elf-symbol-id='to_fy_clip'/>
<var-decl name='to_fy_complex' type-id='6b6cc0bd' elf-symbol-id='to_fy_complex'/>
<var-decl name='to_fy_concat' type-id='86cbf0fc' elf-symbol-id='to_fy_concat'/>
<var-decl name='to_fy_configure' type-id='954b0870' elf-symbol-id='to_fy_configure'/>
<var-decl name='to_fy_conj' type-id='0bb0cfbf' elf-symbol-id='to_fy_conj'/>
<var-decl name='to_fy_conv1d' type-id='05b99491' elf-symbol-id='to_fy_conv1d'/>
<var-decl name='to_fy_conv2d' type-id='05b99491' elf-symbol-id='to_fy_conv2d'/>
<var-decl name='to_fy_conv_provider' type-id='89fe581f' elf-symbol-id='to_fy_conv_provider'/>
<var-decl name='to_fy_convolve' type-id='634db303' elf-symbol-id='to_fy_convolve'/>
<var-decl name='to_fy_convolve_choice' type-id='f81ef9bd' elf-symbol-id='to_fy_convolve_choice'/>
<var-decl name='to_fy_copy' type-id='0bb0cfbf' elf-symbol-id='to_fy_copy'/>
<var-decl name='to_fy_copysign' type-id='849ad095' elf-symbol-id='to_fy_copysign'/>
<var-decl name='to_fy_correlate' type-id='3e6ff529' elf-symbol-id='to_fy_correlate'/>
<var-decl name='to_fy_cos' type-id='0bb0cfbf' elf-symbol-id='to_fy_cos'/>
<var-decl name='to_fy_cosh' type-id='0bb0cfbf' elf-symbol-id='to_fy_cosh'/>
<var-decl name='to_fy_count_nonzero' type-id='74f8cfa6' elf-symbol-id='to_fy_count_nonzero'/>
<var-decl name='to_fy_cross' type-id='111562fc' elf-symbol-id='to_fy_cross'/>
<var-decl name='to_fy_csr_add' type-id='0f657fee' elf-symbol-id='to_fy_csr_add'/>
<var-decl name='to_fy_csr_astype' type-id='d877d1e4' elf-symbol-id='to_fy_csr_astype'/>
<var-decl name='to_fy_csr_columns' type-id='9b1abb9a' elf-symbol-id='to_fy_csr_columns'/>
<var-decl name='to_fy_csr_count' type-id='646763f6' elf-symbol-id='to_fy_csr_count'/>
<var-decl name='to_fy_csr_dense' type-id='9b1abb9a' elf-symbol-id='to_fy_csr_dense'/>
<var-decl name='to_fy_csr_device' type-id='e7a9f431' elf-symbol-id='to_fy_csr_device'/>
<var-decl name='to_fy_csr_diagonal' type-id='33091a42' elf-symbol-id='to_fy_csr_diagonal'/>
<var-decl name='to_fy_csr_dtype' type-id='3c0ed3a2' elf-symbol-id='to_fy_csr_dtype'/>
<var-decl name='to_fy_csr_free' type-id='ca752cae' elf-symbol-id='to_fy_csr_free'/>
<var-decl name='to_fy_csr_from_arrays' type-id='68eb261d' elf-symbol-id='to_fy_csr_from_arrays'/>
<var-decl name='to_fy_csr_from_coo' type-id='68eb261d' elf-symbol-id='to_fy_csr_from_coo'/>
<var-decl name='to_fy_csr_from_dense' type-id='4ef12566' elf-symbol-id='to_fy_csr_from_dense'/>
<var-decl name='to_fy_csr_from_diagonals' type-id='27362de0' elf-symbol-id='to_fy_csr_from_diagonals'/>
<var-decl name='to_fy_csr_load' type-id='96ab72a1' elf-symbol-id='to_fy_csr_load'/>
<var-decl name='to_fy_csr_matmul' type-id='37474074' elf-symbol-id='to_fy_csr_matmul'/>
<var-decl name='to_fy_csr_nbytes' type-id='646763f6' elf-symbol-id='to_fy_csr_nbytes'/>
<var-decl name='to_fy_csr_product' type-id='0f657fee' elf-symbol-id='to_fy_csr_product'/>
<var-decl name='to_fy_csr_retain' type-id='e60ccf51' elf-symbol-id='to_fy_csr_retain'/>
<var-decl name='to_fy_csr_rows' type-id='9b1abb9a' elf-symbol-id='to_fy_csr_rows'/>
<var-decl name='to_fy_csr_scale' type-id='3a22a71b' elf-symbol-id='to_fy_csr_scale'/>
<var-decl name='to_fy_csr_shape' type-id='911c9c56' elf-symbol-id='to_fy_csr_shape'/>
<var-decl name='to_fy_csr_starts' type-id='9b1abb9a' elf-symbol-id='to_fy_csr_starts'/>
<var-decl name='to_fy_csr_sub' type-id='0f657fee' elf-symbol-id='to_fy_csr_sub'/>
<var-decl name='to_fy_csr_sum' type-id='33091a41' elf-symbol-id='to_fy_csr_sum'/>
<var-decl name='to_fy_csr_to' type-id='9723a1ef' elf-symbol-id='to_fy_csr_to'/>
<var-decl name='to_fy_csr_transpose' type-id='e60ccf51' elf-symbol-id='to_fy_csr_transpose'/>
<var-decl name='to_fy_csr_values' type-id='9b1abb9a' elf-symbol-id='to_fy_csr_values'/>
<var-decl name='to_fy_csr_with_values' type-id='3a22a71b' elf-symbol-id='to_fy_csr_with_values'/>
<var-decl name='to_fy_cuda_architectures' type-id='de574cf6' elf-symbol-id='to_fy_cuda_architectures'/>
<var-decl name='to_fy_cuda_compute_capability' type-id='6f3035bc' elf-symbol-id='to_fy_cuda_compute_capability'/>
<var-decl name='to_fy_cuda_device_count' type-id='0838a534' elf-symbol-id='to_fy_cuda_device_count'/>
<var-decl name='to_fy_cuda_is_available' type-id='32246342' elf-symbol-id='to_fy_cuda_is_available'/>
<var-decl name='to_fy_cuda_kernel' type-id='3bb85e5e' elf-symbol-id='to_fy_cuda_kernel'/>
<var-decl name='to_fy_cuda_launch' type-id='fd928ccd' elf-symbol-id='to_fy_cuda_launch'/>
<var-decl name='to_fy_cumulative_max' type-id='6577fd56' elf-symbol-id='to_fy_cumulative_max'/>
<var-decl name='to_fy_cumulative_min' type-id='6577fd56' elf-symbol-id='to_fy_cumulative_min'/>
<var-decl name='to_fy_cumulative_prod' type-id='0cf2dfb2' elf-symbol-id='to_fy_cumulative_prod'/>
<var-decl name='to_fy_cumulative_sum' type-id='0cf2dfb2' elf-symbol-id='to_fy_cumulative_sum'/>
<var-decl name='to_fy_default_float' type-id='4af53981' elf-symbol-id='to_fy_default_float'/>
<var-decl name='to_fy_dequantize' type-id='a97dddb2' elf-symbol-id='to_fy_dequantize'/>
<var-decl name='to_fy_det' type-id='0bb0cfbf' elf-symbol-id='to_fy_det'/>
<var-decl name='to_fy_device_at' type-id='48b00872' elf-symbol-id='to_fy_device_at'/>
<var-decl name='to_fy_device_check_user_kernels' type-id='665fd50d' elf-symbol-id='to_fy_device_check_user_kernels'/>
<var-decl name='to_fy_device_count' type-id='0838a534' elf-symbol-id='to_fy_device_count'/>
<var-decl name='to_fy_device_counters' type-id='992fe423' elf-symbol-id='to_fy_device_counters'/>
<var-decl name='to_fy_device_current' type-id='5f2de5ac' elf-symbol-id='to_fy_device_current'/>
<var-decl name='to_fy_device_default' type-id='5f2de5ac' elf-symbol-id='to_fy_device_default'/>
<var-decl name='to_fy_device_from_dlpack' type-id='aafe2a16' elf-symbol-id='to_fy_device_from_dlpack'/>
<var-decl name='to_fy_device_from_opencl' type-id='672b05e4' elf-symbol-id='to_fy_device_from_opencl'/>
<var-decl name='to_fy_device_get' type-id='5a72d1bf' elf-symbol-id='to_fy_device_get'/>
<var-decl name='to_fy_device_info' type-id='b66916b7' elf-symbol-id='to_fy_device_info'/>
<var-decl name='to_fy_device_name' type-id='39833b46' elf-symbol-id='to_fy_device_name'/>
<var-decl name='to_fy_device_native' type-id='e1899737' elf-symbol-id='to_fy_device_native'/>
<var-decl name='to_fy_device_of' type-id='d8334146' elf-symbol-id='to_fy_device_of'/>
<var-decl name='to_fy_device_poll' type-id='6b9a9f4f' elf-symbol-id='to_fy_device_poll'/>
<var-decl name='to_fy_device_pop' type-id='fa5ea89f' elf-symbol-id='to_fy_device_pop'/>
<var-decl name='to_fy_device_push' type-id='665fd50d' elf-symbol-id='to_fy_device_push'/>
<var-decl name='to_fy_device_set_current' type-id='665fd50d' elf-symbol-id='to_fy_device_set_current'/>
<var-decl name='to_fy_diagonal' type-id='6577fd57' elf-symbol-id='to_fy_diagonal'/>
<var-decl name='to_fy_diff' type-id='92d434ae' elf-symbol-id='to_fy_diff'/>
<var-decl name='to_fy_digamma' type-id='0bb0cfbf' elf-symbol-id='to_fy_digamma'/>
<var-decl name='to_fy_dim' type-id='cbb0fcba' elf-symbol-id='to_fy_dim'/>
<var-decl name='to_fy_dims_from' type-id='009108e0' elf-symbol-id='to_fy_dims_from'/>
<var-decl name='to_fy_distance_transform' type-id='0e883f01' elf-symbol-id='to_fy_distance_transform'/>
<var-decl name='to_fy_div' type-id='849ad095' elf-symbol-id='to_fy_div'/>
<var-decl name='to_fy_dtype_name' type-id='5fbf2c54' elf-symbol-id='to_fy_dtype_name'/>
<var-decl name='to_fy_dtype_of' type-id='e65cfcb7' elf-symbol-id='to_fy_dtype_of'/>
<var-decl name='to_fy_dtype_size' type-id='64156213' elf-symbol-id='to_fy_dtype_size'/>
<var-decl name='to_fy_eig' type-id='1b70636f' elf-symbol-id='to_fy_eig'/>
<var-decl name='to_fy_eigh' type-id='1b70636f' elf-symbol-id='to_fy_eigh'/>
<var-decl name='to_fy_eigvals' type-id='0bb0cfbf' elf-symbol-id='to_fy_eigvals'/>
<var-decl name='to_fy_eigvalsh' type-id='0bb0cfbf' elf-symbol-id='to_fy_eigvalsh'/>
<var-decl name='to_fy_einsum' type-id='cea0c86c' elf-symbol-id='to_fy_einsum'/>
<var-decl name='to_fy_einsum_path' type-id='7f741e96' elf-symbol-id='to_fy_einsum_path'/>
<var-decl name='to_fy_element' type-id='09ee4332' elf-symbol-id='to_fy_element'/>
<var-decl name='to_fy_elementwise_kernel' type-id='8fa47aaf' elf-symbol-id='to_fy_elementwise_kernel'/>
<var-decl name='to_fy_empty' type-id='238478cd' elf-symbol-id='to_fy_empty'/>
<var-decl name='to_fy_empty_like' type-id='0bb0cfbf' elf-symbol-id='to_fy_empty_like'/>
<var-decl name='to_fy_equal' type-id='849ad095' elf-symbol-id='to_fy_equal'/>
<var-decl name='to_fy_erf' type-id='0bb0cfbf' elf-symbol-id='to_fy_erf'/>
<var-decl name='to_fy_erfc' type-id='0bb0cfbf' elf-symbol-id='to_fy_erfc'/>
<var-decl name='to_fy_erfcx' type-id='0bb0cfbf' elf-symbol-id='to_fy_erfcx'/>
<var-decl name='to_fy_erfinv' type-id='0bb0cfbf' elf-symbol-id='to_fy_erfinv'/>
<var-decl name='to_fy_error_clear' type-id='953b12f8' elf-symbol-id='to_fy_error_clear'/>
<var-decl name='to_fy_error_code' type-id='fa5ea89f' elf-symbol-id='to_fy_error_code'/>
<var-decl name='to_fy_error_errno' type-id='1db260e5' elf-symbol-id='to_fy_error_errno'/>
<var-decl name='to_fy_error_message' type-id='e5f872ed' elf-symbol-id='to_fy_error_message'/>
<var-decl name='to_fy_error_set' type-id='9119c45d' elf-symbol-id='to_fy_error_set'/>
<var-decl name='to_fy_eval' type-id='611c3d93' elf-symbol-id='to_fy_eval'/>
<var-decl name='to_fy_eval_all' type-id='665fd50d' elf-symbol-id='to_fy_eval_all'/>
<var-decl name='to_fy_exp' type-id='0bb0cfbf' elf-symbol-id='to_fy_exp'/>
<var-decl name='to_fy_exp2' type-id='0bb0cfbf' elf-symbol-id='to_fy_exp2'/>
<var-decl name='to_fy_expand_dims' type-id='c305dbea' elf-symbol-id='to_fy_expand_dims'/>
<var-decl name='to_fy_expit' type-id='0bb0cfbf' elf-symbol-id='to_fy_expit'/>
<var-decl name='to_fy_expm1' type-id='0bb0cfbf' elf-symbol-id='to_fy_expm1'/>
<var-decl name='to_fy_eye' type-id='bd7eb4d3' elf-symbol-id='to_fy_eye'/>
<var-decl name='to_fy_fft' type-id='537bd81d' elf-symbol-id='to_fy_fft'/>
<var-decl name='to_fy_fft_provider' type-id='89fe581f' elf-symbol-id='to_fy_fft_provider'/>
<var-decl name='to_fy_fftfreq' type-id='f4248d88' elf-symbol-id='to_fy_fftfreq'/>
<var-decl name='to_fy_fftn' type-id='7b206ed9' elf-symbol-id='to_fy_fftn'/>
<var-decl name='to_fy_fftshift' type-id='c305dbea' elf-symbol-id='to_fy_fftshift'/>
<var-decl name='to_fy_file_close' type-id='618c3592' elf-symbol-id='to_fy_file_close'/>
<var-decl name='to_fy_file_info' type-id='0ee825ec' elf-symbol-id='to_fy_file_info'/>
<var-decl name='to_fy_file_map' type-id='ebc0a4bf' elf-symbol-id='to_fy_file_map'/>
<var-decl name='to_fy_file_member_info' type-id='8561347e' elf-symbol-id='to_fy_file_member_info'/>
<var-decl name='to_fy_file_metadata' type-id='0018578b' elf-symbol-id='to_fy_file_metadata'/>
<var-decl name='to_fy_file_open' type-id='ebc0a4bf' elf-symbol-id='to_fy_file_open'/>
<var-decl name='to_fy_file_read' type-id='bd8e2c8b' elf-symbol-id='to_fy_file_read'/>
<var-decl name='to_fy_file_read_rows' type-id='2f4852d9' elf-symbol-id='to_fy_file_read_rows'/>
<var-decl name='to_fy_finfo' type-id='85ed0173' elf-symbol-id='to_fy_finfo'/>
<var-decl name='to_fy_flatnonzero' type-id='0bb0cfbf' elf-symbol-id='to_fy_flatnonzero'/>
<var-decl name='to_fy_flip' type-id='c305dbea' elf-symbol-id='to_fy_flip'/>
<var-decl name='to_fy_float' type-id='e50555c0' elf-symbol-id='to_fy_float'/>
<var-decl name='to_fy_floor' type-id='0bb0cfbf' elf-symbol-id='to_fy_floor'/>
<var-decl name='to_fy_floor_divide' type-id='849ad095' elf-symbol-id='to_fy_floor_divide'/>
<var-decl name='to_fy_fmax' type-id='849ad095' elf-symbol-id='to_fy_fmax'/>
<var-decl name='to_fy_fmin' type-id='849ad095' elf-symbol-id='to_fy_fmin'/>
<var-decl name='to_fy_fmod' type-id='849ad095' elf-symbol-id='to_fy_fmod'/>
<var-decl name='to_fy_format' type-id='5b9b1e77' elf-symbol-id='to_fy_format'/>
<var-decl name='to_fy_free' type-id='522b11db' elf-symbol-id='to_fy_free'/>
<var-decl name='to_fy_frexp' type-id='1b70636f' elf-symbol-id='to_fy_frexp'/>
<var-decl name='to_fy_from_dlpack' type-id='b13b98e3' elf-symbol-id='to_fy_from_dlpack'/>
<var-decl name='to_fy_from_dlpack_legacy' type-id='ddee9e84' elf-symbol-id='to_fy_from_dlpack_legacy'/>
<var-decl name='to_fy_from_host' type-id='372e2211' elf-symbol-id='to_fy_from_host'/>
<var-decl name='to_fy_from_host_default' type-id='4346c0cf' elf-symbol-id='to_fy_from_host_default'/>
<var-decl name='to_fy_from_known' type-id='ea39b6c7' elf-symbol-id='to_fy_from_known'/>
<var-decl name='to_fy_full' type-id='9c589cf7' elf-symbol-id='to_fy_full'/>
<var-decl name='to_fy_full_like' type-id='849ad095' elf-symbol-id='to_fy_full_like'/>
<var-decl name='to_fy_gamma' type-id='0bb0cfbf' elf-symbol-id='to_fy_gamma'/>
<var-decl name='to_fy_gammaln' type-id='0bb0cfbf' elf-symbol-id='to_fy_gammaln'/>
<var-decl name='to_fy_gather' type-id='6e0c4719' elf-symbol-id='to_fy_gather'/>
<var-decl name='to_fy_gaussian_filter' type-id='7517d8b4' elf-symbol-id='to_fy_gaussian_filter'/>
<var-decl name='to_fy_gcd' type-id='849ad095' elf-symbol-id='to_fy_gcd'/>
<var-decl name='to_fy_gelu' type-id='cd9d8c44' elf-symbol-id='to_fy_gelu'/>
<var-decl name='to_fy_generated_source' type-id='5b9b1e77' elf-symbol-id='to_fy_generated_source'/>
<var-decl name='to_fy_generator_free' type-id='cd2bc27d' elf-symbol-id='to_fy_generator_free'/>
<var-decl name='to_fy_generator_get_state' type-id='88aa62f6' elf-symbol-id='to_fy_generator_get_state'/>
<var-decl name='to_fy_generator_global' type-id='5b25b1fb' elf-symbol-id='to_fy_generator_global'/>
<var-decl name='to_fy_generator_new' type-id='2ef1d23d' elf-symbol-id='to_fy_generator_new'/>
<var-decl name='to_fy_generator_set_state' type-id='089638d0' elf-symbol-id='to_fy_generator_set_state'/>
<var-decl name='to_fy_given' type-id='1dc0dacc' elf-symbol-id='to_fy_given'/>
<var-decl name='to_fy_gmres' type-id='877e70c1' elf-symbol-id='to_fy_gmres'/>
<var-decl name='to_fy_greater' type-id='849ad095' elf-symbol-id='to_fy_greater'/>
<var-decl name='to_fy_greater_equal' type-id='849ad095' elf-symbol-id='to_fy_greater_equal'/>
<var-decl name='to_fy_grey_closing' type-id='d4b58c3e' elf-symbol-id='to_fy_grey_closing'/>
<var-decl name='to_fy_grey_dilation' type-id='d4b58c3e' elf-symbol-id='to_fy_grey_dilation'/>
<var-decl name='to_fy_grey_erosion' type-id='d4b58c3e' elf-symbol-id='to_fy_grey_erosion'/>
<var-decl name='to_fy_grey_opening' type-id='d4b58c3e' elf-symbol-id='to_fy_grey_opening'/>
<var-decl name='to_fy_heaviside' type-id='849ad095' elf-symbol-id='to_fy_heaviside'/>
<var-decl name='to_fy_hfft' type-id='537bd81d' elf-symbol-id='to_fy_hfft'/>
<var-decl name='to_fy_histogram' type-id='1ff09bd2' elf-symbol-id='to_fy_histogram'/>
<var-decl name='to_fy_histogram_by_edges' type-id='849ad095' elf-symbol-id='to_fy_histogram_by_edges'/>
<var-decl name='to_fy_host_allocate' type-id='ff84c9d8' elf-symbol-id='to_fy_host_allocate'/>
<var-decl name='to_fy_host_free' type-id='b7f9d8e6' elf-symbol-id='to_fy_host_free'/>
<var-decl name='to_fy_hypot' type-id='849ad095' elf-symbol-id='to_fy_hypot'/>
<var-decl name='to_fy_i0' type-id='0bb0cfbf' elf-symbol-id='to_fy_i0'/>
<var-decl name='to_fy_i0e' type-id='0bb0cfbf' elf-symbol-id='to_fy_i0e'/>
<var-decl name='to_fy_i1' type-id='0bb0cfbf' elf-symbol-id='to_fy_i1'/>
<var-decl name='to_fy_i1e' type-id='0bb0cfbf' elf-symbol-id='to_fy_i1e'/>
<var-decl name='to_fy_ifft' type-id='537bd81d' elf-symbol-id='to_fy_ifft'/>
<var-decl name='to_fy_ifftn' type-id='7b206ed9' elf-symbol-id='to_fy_ifftn'/>
<var-decl name='to_fy_ifftshift' type-id='c305dbea' elf-symbol-id='to_fy_ifftshift'/>
<var-decl name='to_fy_ihfft' type-id='537bd81d' elf-symbol-id='to_fy_ihfft'/>
<var-decl name='to_fy_iinfo' type-id='7a7883b3' elf-symbol-id='to_fy_iinfo'/>
<var-decl name='to_fy_imag' type-id='0bb0cfbf' elf-symbol-id='to_fy_imag'/>
<var-decl name='to_fy_int' type-id='4bc0701c' elf-symbol-id='to_fy_int'/>
<var-decl name='to_fy_interp' type-id='54b1b4e7' elf-symbol-id='to_fy_interp'/>
<var-decl name='to_fy_inv' type-id='0bb0cfbf' elf-symbol-id='to_fy_inv'/>
<var-decl name='to_fy_irfft' type-id='537bd81d' elf-symbol-id='to_fy_irfft'/>
<var-decl name='to_fy_irfftn' type-id='7b206ed9' elf-symbol-id='to_fy_irfftn'/>
<var-decl name='to_fy_is_contiguous' type-id='98d55a48' elf-symbol-id='to_fy_is_contiguous'/>
<var-decl name='to_fy_is_cpu_forced' type-id='32246342' elf-symbol-id='to_fy_is_cpu_forced'/>
<var-decl name='to_fy_is_deterministic' type-id='32246342' elf-symbol-id='to_fy_is_deterministic'/>
<var-decl name='to_fy_is_pending' type-id='98d55a48' elf-symbol-id='to_fy_is_pending'/>
<var-decl name='to_fy_is_ready' type-id='98d55a48' elf-symbol-id='to_fy_is_ready'/>
<var-decl name='to_fy_is_recording' type-id='32246342' elf-symbol-id='to_fy_is_recording'/>
<var-decl name='to_fy_is_writable' type-id='98d55a48' elf-symbol-id='to_fy_is_writable'/>
<var-decl name='to_fy_isclose' type-id='6f581809' elf-symbol-id='to_fy_isclose'/>
<var-decl name='to_fy_isdtype' type-id='3c1c2b7b' elf-symbol-id='to_fy_isdtype'/>
<var-decl name='to_fy_isfinite' type-id='0bb0cfbf' elf-symbol-id='to_fy_isfinite'/>
<var-decl name='to_fy_isin' type-id='60ad40c5' elf-symbol-id='to_fy_isin'/>
<var-decl name='to_fy_isinf' type-id='0bb0cfbf' elf-symbol-id='to_fy_isinf'/>
<var-decl name='to_fy_isnan' type-id='0bb0cfbf' elf-symbol-id='to_fy_isnan'/>
<var-decl name='to_fy_istft' type-id='13c03661' elf-symbol-id='to_fy_istft'/>
<var-decl name='to_fy_item_float' type-id='3f7d379c' elf-symbol-id='to_fy_item_float'/>
<var-decl name='to_fy_item_int' type-id='a9e4d4af' elf-symbol-id='to_fy_item_int'/>
<var-decl name='to_fy_kernel_free' type-id='267d909b' elf-symbol-id='to_fy_kernel_free'/>
<var-decl name='to_fy_kernel_launch' type-id='5781e367' elf-symbol-id='to_fy_kernel_launch'/>
<var-decl name='to_fy_kernel_reduce' type-id='c580c4ec' elf-symbol-id='to_fy_kernel_reduce'/>
<var-decl name='to_fy_kernel_run' type-id='c0f93f05' elf-symbol-id='to_fy_kernel_run'/>
<var-decl name='to_fy_known_apply' type-id='34862f50' elf-symbol-id='to_fy_known_apply'/>
<var-decl name='to_fy_known_assign' type-id='fcc80668' elf-symbol-id='to_fy_known_assign'/>
<var-decl name='to_fy_known_at' type-id='badb9e30' elf-symbol-id='to_fy_known_at'/>
<var-decl name='to_fy_known_operation' type-id='70487b28' elf-symbol-id='to_fy_known_operation'/>
<var-decl name='to_fy_label' type-id='c19a2872' elf-symbol-id='to_fy_label'/>
<var-decl name='to_fy_label_centers' type-id='111562fd' elf-symbol-id='to_fy_label_centers'/>
<var-decl name='to_fy_label_sums' type-id='111562fd' elf-symbol-id='to_fy_label_sums'/>
<var-decl name='to_fy_laplace' type-id='d2dd5fa9' elf-symbol-id='to_fy_laplace'/>
<var-decl name='to_fy_layer_norm' type-id='b6c05180' elf-symbol-id='to_fy_layer_norm'/>
<var-decl name='to_fy_lcm' type-id='849ad095' elf-symbol-id='to_fy_lcm'/>
<var-decl name='to_fy_ldexp' type-id='849ad095' elf-symbol-id='to_fy_ldexp'/>
<var-decl name='to_fy_less' type-id='849ad095' elf-symbol-id='to_fy_less'/>
<var-decl name='to_fy_less_equal' type-id='849ad095' elf-symbol-id='to_fy_less_equal'/>
<var-decl name='to_fy_lexsort' type-id='86cbf0fc' elf-symbol-id='to_fy_lexsort'/>
<var-decl name='to_fy_lfilter' type-id='230589fe' elf-symbol-id='to_fy_lfilter'/>
<var-decl name='to_fy_linalg_provider' type-id='89fe581f' elf-symbol-id='to_fy_linalg_provider'/>
<var-decl name='to_fy_linear' type-id='d6ad93dc' elf-symbol-id='to_fy_linear'/>
<var-decl name='to_fy_linspace' type-id='db117d85' elf-symbol-id='to_fy_linspace'/>
<var-decl name='to_fy_load' type-id='114ce48a' elf-symbol-id='to_fy_load'/>
<var-decl name='to_fy_load_member' type-id='6f3eaf61' elf-symbol-id='to_fy_load_member'/>
<var-decl name='to_fy_log' type-id='0bb0cfbf' elf-symbol-id='to_fy_log'/>
<var-decl name='to_fy_log10' type-id='0bb0cfbf' elf-symbol-id='to_fy_log10'/>
<var-decl name='to_fy_log1p' type-id='0bb0cfbf' elf-symbol-id='to_fy_log1p'/>
<var-decl name='to_fy_log2' type-id='0bb0cfbf' elf-symbol-id='to_fy_log2'/>
<var-decl name='to_fy_log_softmax' type-id='6577fd56' elf-symbol-id='to_fy_log_softmax'/>
<var-decl name='to_fy_logaddexp' type-id='849ad095' elf-symbol-id='to_fy_logaddexp'/>
<var-decl name='to_fy_logaddexp2' type-id='849ad095' elf-symbol-id='to_fy_logaddexp2'/>
<var-decl name='to_fy_logb' type-id='0bb0cfbf' elf-symbol-id='to_fy_logb'/>
<var-decl name='to_fy_logical_and' type-id='849ad095' elf-symbol-id='to_fy_logical_and'/>
<var-decl name='to_fy_logical_not' type-id='0bb0cfbf' elf-symbol-id='to_fy_logical_not'/>
<var-decl name='to_fy_logical_or' type-id='849ad095' elf-symbol-id='to_fy_logical_or'/>
<var-decl name='to_fy_logical_xor' type-id='849ad095' elf-symbol-id='to_fy_logical_xor'/>
<var-decl name='to_fy_logit' type-id='0bb0cfbf' elf-symbol-id='to_fy_logit'/>
<var-decl name='to_fy_logsumexp' type-id='74f8cfa6' elf-symbol-id='to_fy_logsumexp'/>
<var-decl name='to_fy_lstsq' type-id='5daf4a0b' elf-symbol-id='to_fy_lstsq'/>
<var-decl name='to_fy_lu' type-id='1b70636f' elf-symbol-id='to_fy_lu'/>
<var-decl name='to_fy_lu_factor' type-id='1b70636f' elf-symbol-id='to_fy_lu_factor'/>
<var-decl name='to_fy_lu_solve' type-id='eabd3a5f' elf-symbol-id='to_fy_lu_solve'/>
<var-decl name='to_fy_make_complex' type-id='849ad095' elf-symbol-id='to_fy_make_complex'/>
<var-decl name='to_fy_matmul' type-id='849ad095' elf-symbol-id='to_fy_matmul'/>
<var-decl name='to_fy_matmul_with' type-id='4b2a44cb' elf-symbol-id='to_fy_matmul_with'/>
<var-decl name='to_fy_matrix_norm' type-id='a29c1f43' elf-symbol-id='to_fy_matrix_norm'/>
<var-decl name='to_fy_matrix_power' type-id='6577fd57' elf-symbol-id='to_fy_matrix_power'/>
<var-decl name='to_fy_matrix_rank' type-id='2c491dd3' elf-symbol-id='to_fy_matrix_rank'/>
<var-decl name='to_fy_max' type-id='74f8cfa6' elf-symbol-id='to_fy_max'/>
<var-decl name='to_fy_max_pool1d' type-id='22e8dcf2' elf-symbol-id='to_fy_max_pool1d'/>
<var-decl name='to_fy_max_pool2d' type-id='22e8dcf2' elf-symbol-id='to_fy_max_pool2d'/>
<var-decl name='to_fy_maximum' type-id='849ad095' elf-symbol-id='to_fy_maximum'/>
<var-decl name='to_fy_maximum_filter' type-id='d4b58c3e' elf-symbol-id='to_fy_maximum_filter'/>
<var-decl name='to_fy_mean' type-id='74f8cfa6' elf-symbol-id='to_fy_mean'/>
<var-decl name='to_fy_median' type-id='f021fc3f' elf-symbol-id='to_fy_median'/>
<var-decl name='to_fy_median_filter' type-id='d4b58c3e' elf-symbol-id='to_fy_median_filter'/>
<var-decl name='to_fy_memory_empty_cache' type-id='665fd50d' elf-symbol-id='to_fy_memory_empty_cache'/>
<var-decl name='to_fy_memory_info' type-id='3e054618' elf-symbol-id='to_fy_memory_info'/>
<var-decl name='to_fy_memory_reset_peaks' type-id='665fd50d' elf-symbol-id='to_fy_memory_reset_peaks'/>
<var-decl name='to_fy_memory_set_caching' type-id='2b1afafd' elf-symbol-id='to_fy_memory_set_caching'/>
<var-decl name='to_fy_memory_set_limit' type-id='046e002f' elf-symbol-id='to_fy_memory_set_limit'/>
<var-decl name='to_fy_memory_summary' type-id='4d00f683' elf-symbol-id='to_fy_memory_summary'/>
<var-decl name='to_fy_meshgrid' type-id='79c42cec' elf-symbol-id='to_fy_meshgrid'/>
<var-decl name='to_fy_min' type-id='74f8cfa6' elf-symbol-id='to_fy_min'/>
<var-decl name='to_fy_minimum' type-id='849ad095' elf-symbol-id='to_fy_minimum'/>
<var-decl name='to_fy_minimum_filter' type-id='d4b58c3e' elf-symbol-id='to_fy_minimum_filter'/>
<var-decl name='to_fy_modf' type-id='1b70636f' elf-symbol-id='to_fy_modf'/>
<var-decl name='to_fy_moveaxis' type-id='8e48a299' elf-symbol-id='to_fy_moveaxis'/>
<var-decl name='to_fy_mul' type-id='849ad095' elf-symbol-id='to_fy_mul'/>
<var-decl name='to_fy_nan_to_num' type-id='57409061' elf-symbol-id='to_fy_nan_to_num'/>
<var-decl name='to_fy_nanargmax' type-id='1d2d423b' elf-symbol-id='to_fy_nanargmax'/>
<var-decl name='to_fy_nanargmin' type-id='1d2d423b' elf-symbol-id='to_fy_nanargmin'/>
<var-decl name='to_fy_nanmax' type-id='1d2d423b' elf-symbol-id='to_fy_nanmax'/>
<var-decl name='to_fy_nanmean' type-id='1d2d423b' elf-symbol-id='to_fy_nanmean'/>
<var-decl name='to_fy_nanmin' type-id='1d2d423b' elf-symbol-id='to_fy_nanmin'/>
<var-decl name='to_fy_nanprod' type-id='1d2d423b' elf-symbol-id='to_fy_nanprod'/>
<var-decl name='to_fy_nanstd' type-id='71b06868' elf-symbol-id='to_fy_nanstd'/>
<var-decl name='to_fy_nansum' type-id='1d2d423b' elf-symbol-id='to_fy_nansum'/>
<var-decl name='to_fy_nanvar' type-id='71b06868' elf-symbol-id='to_fy_nanvar'/>
<var-decl name='to_fy_nbytes' type-id='76fb9054' elf-symbol-id='to_fy_nbytes'/>
<var-decl name='to_fy_ndim' type-id='76fb9053' elf-symbol-id='to_fy_ndim'/>
<var-decl name='to_fy_ndtr' type-id='0bb0cfbf' elf-symbol-id='to_fy_ndtr'/>
<var-decl name='to_fy_ndtri' type-id='0bb0cfbf' elf-symbol-id='to_fy_ndtri'/>
<var-decl name='to_fy_negative' type-id='0bb0cfbf' elf-symbol-id='to_fy_negative'/>
<var-decl name='to_fy_nextafter' type-id='849ad095' elf-symbol-id='to_fy_nextafter'/>
<var-decl name='to_fy_nonzero' type-id='0bb0cfbf' elf-symbol-id='to_fy_nonzero'/>
<var-decl name='to_fy_not_equal' type-id='849ad095' elf-symbol-id='to_fy_not_equal'/>
<var-decl name='to_fy_ones' type-id='238478cd' elf-symbol-id='to_fy_ones'/>
<var-decl name='to_fy_ones_like' type-id='0bb0cfbf' elf-symbol-id='to_fy_ones_like'/>
<var-decl name='to_fy_operator_csr' type-id='974b33cb' elf-symbol-id='to_fy_operator_csr'/>
<var-decl name='to_fy_operator_dense' type-id='cd888d88' elf-symbol-id='to_fy_operator_dense'/>
<var-decl name='to_fy_operator_function' type-id='af82ea86' elf-symbol-id='to_fy_operator_function'/>
<var-decl name='to_fy_outer' type-id='849ad095' elf-symbol-id='to_fy_outer'/>
<var-decl name='to_fy_overlap_of' type-id='45415206' elf-symbol-id='to_fy_overlap_of'/>
<var-decl name='to_fy_pad' type-id='00b1dc23' elf-symbol-id='to_fy_pad'/>
<var-decl name='to_fy_pad_constant' type-id='32a14e83' elf-symbol-id='to_fy_pad_constant'/>
<var-decl name='to_fy_parallel_all_gather' type-id='4979923f' elf-symbol-id='to_fy_parallel_all_gather'/>
<var-decl name='to_fy_parallel_all_reduce' type-id='f57d22ce' elf-symbol-id='to_fy_parallel_all_reduce'/>
<var-decl name='to_fy_parallel_broadcast' type-id='c72fab2b' elf-symbol-id='to_fy_parallel_broadcast'/>
<var-decl name='to_fy_parallel_gather' type-id='97ff223e' elf-symbol-id='to_fy_parallel_gather'/>
<var-decl name='to_fy_parallel_map' type-id='fb62cfb2' elf-symbol-id='to_fy_parallel_map'/>
<var-decl name='to_fy_parallel_reduce' type-id='3194ac49' elf-symbol-id='to_fy_parallel_reduce'/>
<var-decl name='to_fy_parallel_run' type-id='a5043282' elf-symbol-id='to_fy_parallel_run'/>
<var-decl name='to_fy_parallel_split' type-id='80bdd448' elf-symbol-id='to_fy_parallel_split'/>
<var-decl name='to_fy_partition' type-id='c2a3f9b9' elf-symbol-id='to_fy_partition'/>
<var-decl name='to_fy_permute_dims' type-id='c305dbea' elf-symbol-id='to_fy_permute_dims'/>
<var-decl name='to_fy_pin_memory' type-id='9349086e' elf-symbol-id='to_fy_pin_memory'/>
<var-decl name='to_fy_pinv' type-id='2c491dd3' elf-symbol-id='to_fy_pinv'/>
<var-decl name='to_fy_positive' type-id='0bb0cfbf' elf-symbol-id='to_fy_positive'/>
<var-decl name='to_fy_pow' type-id='849ad095' elf-symbol-id='to_fy_pow'/>
<var-decl name='to_fy_prepare' type-id='611c3d93' elf-symbol-id='to_fy_prepare'/>
<var-decl name='to_fy_prewitt' type-id='106788b0' elf-symbol-id='to_fy_prewitt'/>
<var-decl name='to_fy_print' type-id='85f1d329' elf-symbol-id='to_fy_print'/>
<var-decl name='to_fy_prod' type-id='74f8cfa6' elf-symbol-id='to_fy_prod'/>
<var-decl name='to_fy_promote_types' type-id='37761795' elf-symbol-id='to_fy_promote_types'/>
<var-decl name='to_fy_put' type-id='2f26f8ae' elf-symbol-id='to_fy_put'/>
<var-decl name='to_fy_put_along_axis' type-id='2f26f8ae' elf-symbol-id='to_fy_put_along_axis'/>
<var-decl name='to_fy_put_masked' type-id='ffedc030' elf-symbol-id='to_fy_put_masked'/>
<var-decl name='to_fy_qr' type-id='522bbe1f' elf-symbol-id='to_fy_qr'/>
<var-decl name='to_fy_quantile' type-id='ac10eaaf' elf-symbol-id='to_fy_quantile'/>
<var-decl name='to_fy_quantize' type-id='d87b3629' elf-symbol-id='to_fy_quantize'/>
<var-decl name='to_fy_random_choice' type-id='610c183a' elf-symbol-id='to_fy_random_choice'/>
<var-decl name='to_fy_random_from' type-id='079ab2fc' elf-symbol-id='to_fy_random_from'/>
<var-decl name='to_fy_random_integers' type-id='8203642c' elf-symbol-id='to_fy_random_integers'/>
<var-decl name='to_fy_random_integers_inclusive' type-id='9cb75c6e' elf-symbol-id='to_fy_random_integers_inclusive'/>
<var-decl name='to_fy_random_normal' type-id='1cfda13e' elf-symbol-id='to_fy_random_normal'/>
<var-decl name='to_fy_random_permutation' type-id='1222bbca' elf-symbol-id='to_fy_random_permutation'/>
<var-decl name='to_fy_random_shuffle' type-id='307a8cbb' elf-symbol-id='to_fy_random_shuffle'/>
<var-decl name='to_fy_random_uniform' type-id='1cfda13e' elf-symbol-id='to_fy_random_uniform'/>
<var-decl name='to_fy_rank_filter' type-id='6b7aa6ad' elf-symbol-id='to_fy_rank_filter'/>
<var-decl name='to_fy_raw_kernel' type-id='8fa47aaf' elf-symbol-id='to_fy_raw_kernel'/>
<var-decl name='to_fy_read' type-id='bc9b34d7' elf-symbol-id='to_fy_read'/>
<var-decl name='to_fy_read_async' type-id='c556048f' elf-symbol-id='to_fy_read_async'/>
<var-decl name='to_fy_read_strided' type-id='ee91fcf2' elf-symbol-id='to_fy_read_strided'/>
<var-decl name='to_fy_real' type-id='0bb0cfbf' elf-symbol-id='to_fy_real'/>
<var-decl name='to_fy_reciprocal' type-id='0bb0cfbf' elf-symbol-id='to_fy_reciprocal'/>
<var-decl name='to_fy_record_begin' type-id='4365d593' elf-symbol-id='to_fy_record_begin'/>
<var-decl name='to_fy_record_end' type-id='06caac4a' elf-symbol-id='to_fy_record_end'/>
<var-decl name='to_fy_recording_free' type-id='831cbb47' elf-symbol-id='to_fy_recording_free'/>
<var-decl name='to_fy_reduction_kernel' type-id='582c1220' elf-symbol-id='to_fy_reduction_kernel'/>
<var-decl name='to_fy_reinterpret' type-id='a97dddb2' elf-symbol-id='to_fy_reinterpret'/>
<var-decl name='to_fy_release_caches' type-id='665fd50d' elf-symbol-id='to_fy_release_caches'/>
<var-decl name='to_fy_remainder' type-id='849ad095' elf-symbol-id='to_fy_remainder'/>
<var-decl name='to_fy_repeat' type-id='111562fc' elf-symbol-id='to_fy_repeat'/>
<var-decl name='to_fy_replay' type-id='b2baa231' elf-symbol-id='to_fy_replay'/>
<var-decl name='to_fy_reshape' type-id='c305dbea' elf-symbol-id='to_fy_reshape'/>
<var-decl name='to_fy_resize' type-id='a73d3700' elf-symbol-id='to_fy_resize'/>
<var-decl name='to_fy_result_type' type-id='6ce82e1f' elf-symbol-id='to_fy_result_type'/>
<var-decl name='to_fy_retain' type-id='0bb0cfbf' elf-symbol-id='to_fy_retain'/>
<var-decl name='to_fy_rfft' type-id='537bd81d' elf-symbol-id='to_fy_rfft'/>
<var-decl name='to_fy_rfftfreq' type-id='f4248d88' elf-symbol-id='to_fy_rfftfreq'/>
<var-decl name='to_fy_rfftn' type-id='7b206ed9' elf-symbol-id='to_fy_rfftn'/>
<var-decl name='to_fy_rms_norm' type-id='b6c05180' elf-symbol-id='to_fy_rms_norm'/>
<var-decl name='to_fy_roll' type-id='8e48a299' elf-symbol-id='to_fy_roll'/>
<var-decl name='to_fy_rotary' type-id='6fee20ba' elf-symbol-id='to_fy_rotary'/>
<var-decl name='to_fy_round' type-id='0bb0cfbf' elf-symbol-id='to_fy_round'/>
<var-decl name='to_fy_rsqrt' type-id='0bb0cfbf' elf-symbol-id='to_fy_rsqrt'/>
<var-decl name='to_fy_same_origin' type-id='a77b71be' elf-symbol-id='to_fy_same_origin'/>
<var-decl name='to_fy_sample' type-id='bed53ced' elf-symbol-id='to_fy_sample'/>
<var-decl name='to_fy_save' type-id='ec3d7bec' elf-symbol-id='to_fy_save'/>
<var-decl name='to_fy_save_members' type-id='341cede5' elf-symbol-id='to_fy_save_members'/>
<var-decl name='to_fy_scatter' type-id='be7a63d0' elf-symbol-id='to_fy_scatter'/>
<var-decl name='to_fy_scatter_add' type-id='be7a63d0' elf-symbol-id='to_fy_scatter_add'/>
<var-decl name='to_fy_scatter_max' type-id='be7a63d0' elf-symbol-id='to_fy_scatter_max'/>
<var-decl name='to_fy_scatter_min' type-id='be7a63d0' elf-symbol-id='to_fy_scatter_min'/>
<var-decl name='to_fy_scatter_mul' type-id='be7a63d0' elf-symbol-id='to_fy_scatter_mul'/>
<var-decl name='to_fy_scope_adopt' type-id='5ad9edb6' elf-symbol-id='to_fy_scope_adopt'/>
<var-decl name='to_fy_scope_begin' type-id='4197b8b4' elf-symbol-id='to_fy_scope_begin'/>
<var-decl name='to_fy_scope_end' type-id='2b7cf700' elf-symbol-id='to_fy_scope_end'/>
<var-decl name='to_fy_scope_keep' type-id='6032f894' elf-symbol-id='to_fy_scope_keep'/>
<var-decl name='to_fy_searchsorted' type-id='0a28ce50' elf-symbol-id='to_fy_searchsorted'/>
<var-decl name='to_fy_seed' type-id='17a94daa' elf-symbol-id='to_fy_seed'/>
<var-decl name='to_fy_seed_from_entropy' type-id='0838a534' elf-symbol-id='to_fy_seed_from_entropy'/>
<var-decl name='to_fy_select' type-id='e1151a7d' elf-symbol-id='to_fy_select'/>
<var-decl name='to_fy_separable_filter' type-id='5d9ef83e' elf-symbol-id='to_fy_separable_filter'/>
<var-decl name='to_fy_set_compile_mode' type-id='63829ebb' elf-symbol-id='to_fy_set_compile_mode'/>
<var-decl name='to_fy_set_default_float' type-id='2cc5d57e' elf-symbol-id='to_fy_set_default_float'/>
<var-decl name='to_fy_set_delay_notice' type-id='bc3f8865' elf-symbol-id='to_fy_set_delay_notice'/>
<var-decl name='to_fy_set_deterministic' type-id='eddee094' elf-symbol-id='to_fy_set_deterministic'/>
<var-decl name='to_fy_set_force_cpu' type-id='eddee094' elf-symbol-id='to_fy_set_force_cpu'/>
<var-decl name='to_fy_set_interrupt_check' type-id='88e5389d' elf-symbol-id='to_fy_set_interrupt_check'/>
<var-decl name='to_fy_set_log_callback' type-id='99ffdc01' elf-symbol-id='to_fy_set_log_callback'/>
<var-decl name='to_fy_shape' type-id='1ed3ecb3' elf-symbol-id='to_fy_shape'/>
<var-decl name='to_fy_shutdown' type-id='fa5ea89f' elf-symbol-id='to_fy_shutdown'/>
<var-decl name='to_fy_sigmoid' type-id='0bb0cfbf' elf-symbol-id='to_fy_sigmoid'/>
<var-decl name='to_fy_sign' type-id='0bb0cfbf' elf-symbol-id='to_fy_sign'/>
<var-decl name='to_fy_signbit' type-id='0bb0cfbf' elf-symbol-id='to_fy_signbit'/>
<var-decl name='to_fy_silu' type-id='0bb0cfbf' elf-symbol-id='to_fy_silu'/>
<var-decl name='to_fy_sin' type-id='0bb0cfbf' elf-symbol-id='to_fy_sin'/>
<var-decl name='to_fy_sinc' type-id='0bb0cfbf' elf-symbol-id='to_fy_sinc'/>
<var-decl name='to_fy_sinh' type-id='0bb0cfbf' elf-symbol-id='to_fy_sinh'/>
<var-decl name='to_fy_size' type-id='76fb9054' elf-symbol-id='to_fy_size'/>
<var-decl name='to_fy_slice' type-id='ab7e4da3' elf-symbol-id='to_fy_slice'/>
<var-decl name='to_fy_slogdet' type-id='1b70636f' elf-symbol-id='to_fy_slogdet'/>
<var-decl name='to_fy_sobel' type-id='106788b0' elf-symbol-id='to_fy_sobel'/>
<var-decl name='to_fy_softmax' type-id='6577fd56' elf-symbol-id='to_fy_softmax'/>
<var-decl name='to_fy_solve' type-id='849ad095' elf-symbol-id='to_fy_solve'/>
<var-decl name='to_fy_solve_triangular' type-id='37a70d08' elf-symbol-id='to_fy_solve_triangular'/>
<var-decl name='to_fy_sort' type-id='0cf2dfb2' elf-symbol-id='to_fy_sort'/>
<var-decl name='to_fy_sosfilt' type-id='a5ab4834' elf-symbol-id='to_fy_sosfilt'/>
<var-decl name='to_fy_spacing' type-id='0bb0cfbf' elf-symbol-id='to_fy_spacing'/>
<var-decl name='to_fy_sparse_conv1d' type-id='e50bacc2' elf-symbol-id='to_fy_sparse_conv1d'/>
<var-decl name='to_fy_sparse_conv1d_above' type-id='2591afc7' elf-symbol-id='to_fy_sparse_conv1d_above'/>
<var-decl name='to_fy_sparse_conv2d' type-id='e50bacc2' elf-symbol-id='to_fy_sparse_conv2d'/>
<var-decl name='to_fy_sparse_conv2d_above' type-id='2591afc7' elf-symbol-id='to_fy_sparse_conv2d_above'/>
<var-decl name='to_fy_sparse_count' type-id='3ffc5938' elf-symbol-id='to_fy_sparse_count'/>
<var-decl name='to_fy_sparse_dense' type-id='9e034b1c' elf-symbol-id='to_fy_sparse_dense'/>
<var-decl name='to_fy_sparse_density' type-id='b7a3b126' elf-symbol-id='to_fy_sparse_density'/>
<var-decl name='to_fy_sparse_device' type-id='db11f3e5' elf-symbol-id='to_fy_sparse_device'/>
<var-decl name='to_fy_sparse_free' type-id='ef979ae0' elf-symbol-id='to_fy_sparse_free'/>
<var-decl name='to_fy_sparse_from_dense' type-id='cfb60306' elf-symbol-id='to_fy_sparse_from_dense'/>
<var-decl name='to_fy_sparse_from_positions' type-id='6b2d7cf3' elf-symbol-id='to_fy_sparse_from_positions'/>
<var-decl name='to_fy_sparse_matmul' type-id='4ee7eb72' elf-symbol-id='to_fy_sparse_matmul'/>
<var-decl name='to_fy_sparse_max_pool1d' type-id='2e6dc43e' elf-symbol-id='to_fy_sparse_max_pool1d'/>
<var-decl name='to_fy_sparse_max_pool2d' type-id='2e6dc43e' elf-symbol-id='to_fy_sparse_max_pool2d'/>
<var-decl name='to_fy_sparse_nbytes' type-id='3ffc5938' elf-symbol-id='to_fy_sparse_nbytes'/>
<var-decl name='to_fy_sparse_positions' type-id='9e034b1c' elf-symbol-id='to_fy_sparse_positions'/>
<var-decl name='to_fy_sparse_reshape' type-id='99d6a376' elf-symbol-id='to_fy_sparse_reshape'/>
<var-decl name='to_fy_sparse_retain' type-id='0bf4b423' elf-symbol-id='to_fy_sparse_retain'/>
<var-decl name='to_fy_sparse_shape' type-id='ae4c4a18' elf-symbol-id='to_fy_sparse_shape'/>
<var-decl name='to_fy_sparse_sparsity' type-id='b7a3b126' elf-symbol-id='to_fy_sparse_sparsity'/>
<var-decl name='to_fy_sparse_to' type-id='c959ed0d' elf-symbol-id='to_fy_sparse_to'/>
<var-decl name='to_fy_spline_filter' type-id='a036dc6d' elf-symbol-id='to_fy_spline_filter'/>
<var-decl name='to_fy_sqrt' type-id='0bb0cfbf' elf-symbol-id='to_fy_sqrt'/>
<var-decl name='to_fy_square' type-id='0bb0cfbf' elf-symbol-id='to_fy_square'/>
<var-decl name='to_fy_squeeze' type-id='c305dbea' elf-symbol-id='to_fy_squeeze'/>
<var-decl name='to_fy_stack' type-id='86cbf0fc' elf-symbol-id='to_fy_stack'/>
<var-decl name='to_fy_status_name' type-id='a58ebb38' elf-symbol-id='to_fy_status_name'/>
<var-decl name='to_fy_std' type-id='4ef04cf3' elf-symbol-id='to_fy_std'/>
<var-decl name='to_fy_stft' type-id='13c03661' elf-symbol-id='to_fy_stft'/>
<var-decl name='to_fy_strides' type-id='1ed3ecb3' elf-symbol-id='to_fy_strides'/>
<var-decl name='to_fy_sub' type-id='849ad095' elf-symbol-id='to_fy_sub'/>
<var-decl name='to_fy_subscript' type-id='6213d771' elf-symbol-id='to_fy_subscript'/>
<var-decl name='to_fy_sum' type-id='74f8cfa6' elf-symbol-id='to_fy_sum'/>
<var-decl name='to_fy_svd' type-id='af08971c' elf-symbol-id='to_fy_svd'/>
<var-decl name='to_fy_svdvals' type-id='0bb0cfbf' elf-symbol-id='to_fy_svdvals'/>
<var-decl name='to_fy_synchronize' type-id='665fd50d' elf-symbol-id='to_fy_synchronize'/>
<var-decl name='to_fy_take' type-id='cc7e8aed' elf-symbol-id='to_fy_take'/>
<var-decl name='to_fy_take_along_axis' type-id='cc7e8aed' elf-symbol-id='to_fy_take_along_axis'/>
<var-decl name='to_fy_take_masked' type-id='849ad095' elf-symbol-id='to_fy_take_masked'/>
<var-decl name='to_fy_tan' type-id='0bb0cfbf' elf-symbol-id='to_fy_tan'/>
<var-decl name='to_fy_tanh' type-id='0bb0cfbf' elf-symbol-id='to_fy_tanh'/>
<var-decl name='to_fy_tensordot' type-id='7cce6027' elf-symbol-id='to_fy_tensordot'/>
<var-decl name='to_fy_tile' type-id='c305dbea' elf-symbol-id='to_fy_tile'/>
<var-decl name='to_fy_timer_between' type-id='d052adec' elf-symbol-id='to_fy_timer_between'/>
<var-decl name='to_fy_timer_finish' type-id='332f9f28' elf-symbol-id='to_fy_timer_finish'/>
<var-decl name='to_fy_timer_free' type-id='71bbbf2d' elf-symbol-id='to_fy_timer_free'/>
<var-decl name='to_fy_timer_poll' type-id='de9f03e8' elf-symbol-id='to_fy_timer_poll'/>
<var-decl name='to_fy_timer_seconds' type-id='0b71b5e7' elf-symbol-id='to_fy_timer_seconds'/>
<var-decl name='to_fy_timer_start' type-id='59379fa9' elf-symbol-id='to_fy_timer_start'/>
<var-decl name='to_fy_timer_stop' type-id='332f9f28' elf-symbol-id='to_fy_timer_stop'/>
<var-decl name='to_fy_to' type-id='172cf711' elf-symbol-id='to_fy_to'/>
<var-decl name='to_fy_to_as' type-id='1c36ba24' elf-symbol-id='to_fy_to_as'/>
<var-decl name='to_fy_to_default' type-id='0bb0cfbf' elf-symbol-id='to_fy_to_default'/>
<var-decl name='to_fy_to_dlpack' type-id='52d8c4d3' elf-symbol-id='to_fy_to_dlpack'/>
<var-decl name='to_fy_to_dlpack_legacy' type-id='449991b4' elf-symbol-id='to_fy_to_dlpack_legacy'/>
<var-decl name='to_fy_top_k' type-id='526b4351' elf-symbol-id='to_fy_top_k'/>
<var-decl name='to_fy_trace' type-id='6577fd57' elf-symbol-id='to_fy_trace'/>
<var-decl name='to_fy_transfer_free' type-id='faf521bd' elf-symbol-id='to_fy_transfer_free'/>
<var-decl name='to_fy_transfer_poll' type-id='7c9f9efe' elf-symbol-id='to_fy_transfer_poll'/>
<var-decl name='to_fy_transfer_wait' type-id='7ff96812' elf-symbol-id='to_fy_transfer_wait'/>
<var-decl name='to_fy_transpose' type-id='0bb0cfbf' elf-symbol-id='to_fy_transpose'/>
<var-decl name='to_fy_tril' type-id='6577fd57' elf-symbol-id='to_fy_tril'/>
<var-decl name='to_fy_triu' type-id='6577fd57' elf-symbol-id='to_fy_triu'/>
<var-decl name='to_fy_trunc' type-id='0bb0cfbf' elf-symbol-id='to_fy_trunc'/>
<var-decl name='to_fy_tuning_count' type-id='d02aff52' elf-symbol-id='to_fy_tuning_count'/>
<var-decl name='to_fy_tuning_forget' type-id='665fd50d' elf-symbol-id='to_fy_tuning_forget'/>
<var-decl name='to_fy_tuning_info' type-id='4eb98479' elf-symbol-id='to_fy_tuning_info'/>
<var-decl name='to_fy_tuning_path' type-id='4d00f683' elf-symbol-id='to_fy_tuning_path'/>
<var-decl name='to_fy_tuning_save' type-id='26517263' elf-symbol-id='to_fy_tuning_save'/>
<var-decl name='to_fy_tuning_set' type-id='26517263' elf-symbol-id='to_fy_tuning_set'/>
<var-decl name='to_fy_uint' type-id='6b4826b7' elf-symbol-id='to_fy_uint'/>
<var-decl name='to_fy_uniform_filter' type-id='c4c8e3fe' elf-symbol-id='to_fy_uniform_filter'/>
<var-decl name='to_fy_unique_all' type-id='225b32fd' elf-symbol-id='to_fy_unique_all'/>
<var-decl name='to_fy_unique_counts' type-id='1b70636f' elf-symbol-id='to_fy_unique_counts'/>
<var-decl name='to_fy_unique_inverse' type-id='1b70636f' elf-symbol-id='to_fy_unique_inverse'/>
<var-decl name='to_fy_unique_values' type-id='0bb0cfbf' elf-symbol-id='to_fy_unique_values'/>
<var-decl name='to_fy_unpin' type-id='385ec35b' elf-symbol-id='to_fy_unpin'/>
<var-decl name='to_fy_unstack' type-id='70ba1157' elf-symbol-id='to_fy_unstack'/>
<var-decl name='to_fy_var' type-id='4ef04cf3' elf-symbol-id='to_fy_var'/>
<var-decl name='to_fy_vecdot' type-id='111562fc' elf-symbol-id='to_fy_vecdot'/>
<var-decl name='to_fy_vector_norm' type-id='4ef04cf3' elf-symbol-id='to_fy_vector_norm'/>
<var-decl name='to_fy_version' type-id='e5f872ed' elf-symbol-id='to_fy_version'/>
<var-decl name='to_fy_view' type-id='8365d4a6' elf-symbol-id='to_fy_view'/>
<var-decl name='to_fy_warp_affine' type-id='e8f8533a' elf-symbol-id='to_fy_warp_affine'/>
<var-decl name='to_fy_where' type-id='eabd3a5f' elf-symbol-id='to_fy_where'/>
<var-decl name='to_fy_wrap_host' type-id='af684e69' elf-symbol-id='to_fy_wrap_host'/>
<var-decl name='to_fy_wrap_native' type-id='d40457eb' elf-symbol-id='to_fy_wrap_native'/>
<var-decl name='to_fy_wrap_unified' type-id='d40457eb' elf-symbol-id='to_fy_wrap_unified'/>
<var-decl name='to_fy_write' type-id='575ce620' elf-symbol-id='to_fy_write'/>
<var-decl name='to_fy_write_async' type-id='a29f54f8' elf-symbol-id='to_fy_write_async'/>
<var-decl name='to_fy_write_strided' type-id='61fe2203' elf-symbol-id='to_fy_write_strided'/>
<var-decl name='to_fy_xlogy' type-id='849ad095' elf-symbol-id='to_fy_xlogy'/>
<var-decl name='to_fy_zeros' type-id='238478cd' elf-symbol-id='to_fy_zeros'/>
<var-decl name='to_fy_zeros_like' type-id='0bb0cfbf' elf-symbol-id='to_fy_zeros_like'/>
<var-decl name='type_fy_status' type-id='f3446647' elf-symbol-id='type_fy_status'/>
<var-decl name='type_fy_dims' type-id='c6b24744' elf-symbol-id='type_fy_dims'/>
<var-decl name='type_fy_cache_stats' type-id='eca66645' elf-symbol-id='type_fy_cache_stats'/>
<var-decl name='type_fy_kernel_shape' type-id='d69fd71c' elf-symbol-id='type_fy_kernel_shape'/>
<var-decl name='type_fy_compile_mode' type-id='c56736da' elf-symbol-id='type_fy_compile_mode'/>
<var-decl name='type_fy_config' type-id='d43957af' elf-symbol-id='type_fy_config'/>
<var-decl name='type_fy_conv_options' type-id='7eae970c' elf-symbol-id='type_fy_conv_options'/>
<var-decl name='type_fy_pool_options' type-id='8f538f88' elf-symbol-id='type_fy_pool_options'/>
<var-decl name='type_fy_device_properties' type-id='2fe64bd1' elf-symbol-id='type_fy_device_properties'/>
<var-decl name='type_fy_counters' type-id='9312af36' elf-symbol-id='type_fy_counters'/>
<var-decl name='type_fy_distribution' type-id='c910f7ab' elf-symbol-id='type_fy_distribution'/>
<var-decl name='type_fy_random_options' type-id='16d30ee3' elf-symbol-id='type_fy_random_options'/>
<var-decl name='type_fy_random_choice_options' type-id='78046221' elf-symbol-id='type_fy_random_choice_options'/>
<var-decl name='type_fy_dtype' type-id='161c31db' elf-symbol-id='type_fy_dtype'/>
<var-decl name='type_fy_kind' type-id='f595e023' elf-symbol-id='type_fy_kind'/>
<var-decl name='type_fy_float_limits' type-id='1dc78f18' elf-symbol-id='type_fy_float_limits'/>
<var-decl name='type_fy_integer_limits' type-id='54bcadf8' elf-symbol-id='type_fy_integer_limits'/>
<var-decl name='type_fy_fft_norm' type-id='33232300' elf-symbol-id='type_fy_fft_norm'/>
<var-decl name='type_fy_gaussian_options' type-id='ea73e6f7' elf-symbol-id='type_fy_gaussian_options'/>
<var-decl name='type_fy_isclose_options' type-id='a2e4ef08' elf-symbol-id='type_fy_isclose_options'/>
<var-decl name='type_fy_nan_to_num_options' type-id='eae8e6ee' elf-symbol-id='type_fy_nan_to_num_options'/>
<var-decl name='type_fy_border' type-id='c380eaff' elf-symbol-id='type_fy_border'/>
<var-decl name='type_fy_filter_options' type-id='eee6b05c' elf-symbol-id='type_fy_filter_options'/>
<var-decl name='type_fy_index_mode' type-id='e0196a57' elf-symbol-id='type_fy_index_mode'/>
<var-decl name='type_fy_wrap_options' type-id='6bc0ed96' elf-symbol-id='type_fy_wrap_options'/>
<var-decl name='type_fy_native_api' type-id='207828c5' elf-symbol-id='type_fy_native_api'/>
<var-decl name='type_fy_native_device' type-id='503a43f5' elf-symbol-id='type_fy_native_device'/>
<var-decl name='type_fy_native_memory' type-id='8341380e' elf-symbol-id='type_fy_native_memory'/>
<var-decl name='type_fy_dlpack_export_options' type-id='9171a628' elf-symbol-id='type_fy_dlpack_export_options'/>
<var-decl name='type_fy_dlpack_import_options' type-id='31cc9c01' elf-symbol-id='type_fy_dlpack_import_options'/>
<var-decl name='type_fy_file_format' type-id='6d0c5c5f' elf-symbol-id='type_fy_file_format'/>
<var-decl name='type_fy_save_options' type-id='ad81f5c5' elf-symbol-id='type_fy_save_options'/>
<var-decl name='type_fy_file_properties' type-id='eeaceed1' elf-symbol-id='type_fy_file_properties'/>
<var-decl name='type_fy_member_properties' type-id='94d8c6b1' elf-symbol-id='type_fy_member_properties'/>
<var-decl name='type_fy_metadata_kind' type-id='7d6668eb' elf-symbol-id='type_fy_metadata_kind'/>
<var-decl name='type_fy_metadata_value' type-id='1595b5c0' elf-symbol-id='type_fy_metadata_value'/>
<var-decl name='type_fy_operator' type-id='9807a63d' elf-symbol-id='type_fy_operator'/>
<var-decl name='type_fy_iterative_options' type-id='7780d48d' elf-symbol-id='type_fy_iterative_options'/>
<var-decl name='type_fy_iterative_ending' type-id='c4096a24' elf-symbol-id='type_fy_iterative_ending'/>
<var-decl name='type_fy_iterative_report' type-id='3e73c103' elf-symbol-id='type_fy_iterative_report'/>
<var-decl name='type_fy_kernel_options' type-id='7fce2625' elf-symbol-id='type_fy_kernel_options'/>
<var-decl name='type_fy_reduction' type-id='9db1ccb0' elf-symbol-id='type_fy_reduction'/>
<var-decl name='type_fy_known' type-id='d8dd20ca' elf-symbol-id='type_fy_known'/>
<var-decl name='type_fy_label_options' type-id='4545ce6e' elf-symbol-id='type_fy_label_options'/>
<var-decl name='type_fy_distance_options' type-id='49bdacd3' elf-symbol-id='type_fy_distance_options'/>
<var-decl name='type_fy_triangular_options' type-id='2b7131f9' elf-symbol-id='type_fy_triangular_options'/>
<var-decl name='type_fy_rank_options' type-id='791a11cc' elf-symbol-id='type_fy_rank_options'/>
<var-decl name='type_fy_matrix_norm_kind' type-id='f492c2d4' elf-symbol-id='type_fy_matrix_norm_kind'/>
<var-decl name='type_fy_grid_order' type-id='8f2b9370' elf-symbol-id='type_fy_grid_order'/>
<var-decl name='type_fy_pad_mode' type-id='e9a9b9fe' elf-symbol-id='type_fy_pad_mode'/>
<var-decl name='type_fy_matmul_options' type-id='dbbe1d5a' elf-symbol-id='type_fy_matmul_options'/>
<var-decl name='type_fy_einsum_step' type-id='2a353c4d' elf-symbol-id='type_fy_einsum_step'/>
<var-decl name='type_fy_memory_stats' type-id='e2d70b34' elf-symbol-id='type_fy_memory_stats'/>
<var-decl name='type_fy_host_options' type-id='979e43e4' elf-symbol-id='type_fy_host_options'/>
<var-decl name='type_fy_footprint' type-id='d8b35632' elf-symbol-id='type_fy_footprint'/>
<var-decl name='type_fy_binary_options' type-id='a43f61d9' elf-symbol-id='type_fy_binary_options'/>
<var-decl name='type_fy_normalization_options' type-id='37a1446b' elf-symbol-id='type_fy_normalization_options'/>
<var-decl name='type_fy_gelu_options' type-id='21ec84cf' elf-symbol-id='type_fy_gelu_options'/>
<var-decl name='type_fy_rotary_options' type-id='df412fd9' elf-symbol-id='type_fy_rotary_options'/>
<var-decl name='type_fy_attention_options' type-id='7873216a' elf-symbol-id='type_fy_attention_options'/>
<var-decl name='type_fy_parallel_split_options' type-id='2f3d13d6' elf-symbol-id='type_fy_parallel_split_options'/>
<var-decl name='type_fy_combiner' type-id='456ddcce' elf-symbol-id='type_fy_combiner'/>
<var-decl name='type_fy_parallel_map_options' type-id='0f9e21ec' elf-symbol-id='type_fy_parallel_map_options'/>
<var-decl name='type_fy_quantization' type-id='ade2d972' elf-symbol-id='type_fy_quantization'/>
<var-decl name='type_fy_linear_options' type-id='afcf54bd' elf-symbol-id='type_fy_linear_options'/>
<var-decl name='type_fy_generator_state' type-id='4183f9ae' elf-symbol-id='type_fy_generator_state'/>
<var-decl name='type_fy_resize_method' type-id='ea1f740f' elf-symbol-id='type_fy_resize_method'/>
<var-decl name='type_fy_resize_options' type-id='ac30f232' elf-symbol-id='type_fy_resize_options'/>
<var-decl name='type_fy_spline_options' type-id='56493439' elf-symbol-id='type_fy_spline_options'/>
<var-decl name='type_fy_diff_options' type-id='2955f48b' elf-symbol-id='type_fy_diff_options'/>
<var-decl name='type_fy_searchsorted_options' type-id='d8ef1119' elf-symbol-id='type_fy_searchsorted_options'/>
<var-decl name='type_fy_interp_options' type-id='9971b080' elf-symbol-id='type_fy_interp_options'/>
<var-decl name='type_fy_bincount_options' type-id='ad64333e' elf-symbol-id='type_fy_bincount_options'/>
<var-decl name='type_fy_convolve_mode' type-id='911aa8f9' elf-symbol-id='type_fy_convolve_mode'/>
<var-decl name='type_fy_convolve_method' type-id='30f4002f' elf-symbol-id='type_fy_convolve_method'/>
<var-decl name='type_fy_convolve_options' type-id='32397dd2' elf-symbol-id='type_fy_convolve_options'/>
<var-decl name='type_fy_lfilter_options' type-id='dcfa7286' elf-symbol-id='type_fy_lfilter_options'/>
<var-decl name='type_fy_stft_options' type-id='98faa685' elf-symbol-id='type_fy_stft_options'/>
<var-decl name='type_fy_quantile_method' type-id='037c9db2' elf-symbol-id='type_fy_quantile_method'/>
<var-decl name='type_fy_quantile_options' type-id='f9f6e751' elf-symbol-id='type_fy_quantile_options'/>
<var-decl name='type_fy_nan_options' type-id='d8c2e40b' elf-symbol-id='type_fy_nan_options'/>
<var-decl name='type_fy_scope' type-id='9b05335b' elf-symbol-id='type_fy_scope'/>
<var-decl name='type_fy_optional' type-id='6bfeae41' elf-symbol-id='type_fy_optional'/>
<var-decl name='type_fy_log_level' type-id='cb6bfaee' elf-symbol-id='type_fy_log_level'/>
<var-decl name='type_fy_tuning_setting' type-id='3ef2551f' elf-symbol-id='type_fy_tuning_setting'/>
<var-decl name='type_fy_range' type-id='efc590b0' elf-symbol-id='type_fy_range'/>
<var-decl name='type_fy_strided_options' type-id='2e8a08b1' elf-symbol-id='type_fy_strided_options'/>
<var-decl name='type_fy_overlap' type-id='81dce41e' elf-symbol-id='type_fy_overlap'/>
<function-type size-in-bits='64' id='20f75b52'>
<parameter type-id='493d48a7'/>
<parameter type-id='79db8d6f'/>
<return type-id='3cfca5d7'/>
</function-type>
<function-type size-in-bits='64' id='cec14a0f'>
<parameter type-id='493d48a7'/>
<parameter type-id='79db8d6f'/>
<return type-id='2e154b9e'/>
</function-type>
<function-type size-in-bits='64' id='b9c9a5c0'>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='486dd60e'>
<parameter type-id='493d48a7'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='9ff27cbc'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='0d13c1de'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='d8dd20ca'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='30ed7122'>
<parameter type-id='d344c91e'/>
<parameter type-id='d344c91e'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='83271b8f'>
<parameter type-id='d344c91e'/>
<parameter type-id='f0981eec'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='c1016f36'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='08595bad'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='fd714c16'>
<parameter type-id='95e97e5e'/>
<parameter type-id='08595bad'/>
<parameter type-id='08595bad'/>
<parameter type-id='d8dd20ca'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='9b3b543e'>
<parameter type-id='eaa32e2f'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='b57738c9'>
<return type-id='85508201'/>
</function-type>
<function-type size-in-bits='64' id='1d59b854'>
<parameter type-id='15bf7ae0'/>
<return type-id='85508201'/>
</function-type>
<function-type size-in-bits='64' id='94ba001e'>
<parameter type-id='c0d5eba0'/>
<return type-id='85508201'/>
</function-type>
<function-type size-in-bits='64' id='e55106cf'>
<parameter type-id='493d48a7'/>
<return type-id='85508201'/>
</function-type>
<function-type size-in-bits='64' id='3f18b206'>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<return type-id='85508201'/>
</function-type>
<function-type size-in-bits='64' id='864b559f'>
<parameter type-id='15bf7ae0'/>
<return type-id='c2d8bdbe'/>
</function-type>
<function-type size-in-bits='64' id='510ba006'>
<parameter type-id='493d48a7'/>
<return type-id='c2d8bdbe'/>
</function-type>
<function-type size-in-bits='64' id='02ca8a8c'>
<parameter type-id='2aa2efc0'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c2d8bdbe'/>
</function-type>
<function-type size-in-bits='64' id='1d2ef02a'>
<parameter type-id='493d48a7'/>
<return type-id='935884ce'/>
</function-type>
<function-type size-in-bits='64' id='18f5d30a'>
<return type-id='a20437ca'/>
</function-type>
<function-type size-in-bits='64' id='403dbc71'>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='fc85005c'>
<parameter type-id='2011d67e'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='2bc0b7b2'>
<parameter type-id='d344c91e'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='b4a26e06'>
<parameter type-id='d4397e90'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='ace2171b'>
<parameter type-id='57d64ab3'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='47e1f19f'>
<parameter type-id='b59d7dce'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='933f6d4c'>
<parameter type-id='c0d5eba0'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type size-in-bits='64' id='782a0b9d'>
<return type-id='d344c91e'/>
</function-type>
<function-type size-in-bits='64' id='f7eb5748'>
<parameter type-id='15bf7ae0'/>
<return type-id='d344c91e'/>
</function-type>
<function-type size-in-bits='64' id='b3fd509b'>
<parameter type-id='493d48a7'/>
<return type-id='d344c91e'/>
</function-type>
<function-type size-in-bits='64' id='fa72aaf4'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='47000d61'/>
</function-type>
<function-type size-in-bits='64' id='81840b03'>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='d4e9e5d6'>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='c6b24744'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='bd3c783d'>
<parameter type-id='c2d8bdbe'/>
<parameter type-id='493d48a7'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='3e73c103'/>
<parameter type-id='f8ab3ce2'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='51619440'>
<parameter type-id='80f4b756'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4448c591'>
<parameter type-id='80f4b756'/>
<parameter type-id='13956559'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='1da89528'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='dfc4a342'>
<parameter type-id='80f4b756'/>
<parameter type-id='493d48a7'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='9d4b7176'>
<parameter type-id='4cf034e6'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c2464f57'>
<parameter type-id='2011d67e'/>
<parameter type-id='9312af36'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c3b5cb9a'>
<parameter type-id='2011d67e'/>
<parameter type-id='7292109c'/>
<parameter type-id='7292109c'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='09abe67f'>
<parameter type-id='885704d6'/>
<parameter type-id='80f4b756'/>
<parameter type-id='85508201'/>
<parameter type-id='1595b5c0'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='21d335e2'>
<parameter type-id='885704d6'/>
<parameter type-id='eeaceed1'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='0b26aa14'>
<parameter type-id='885704d6'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='94d8c6b1'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='14e9a70c'>
<parameter type-id='52251c2b'/>
<parameter type-id='4183f9ae'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='28f84f33'>
<parameter type-id='605cd867'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='298472d9'>
<parameter type-id='605cd867'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='125d5159'>
<parameter type-id='605cd867'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='f25ad955'>
<parameter type-id='493d48a7'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='71439b8b'>
<parameter type-id='493d48a7'/>
<parameter type-id='c894953d'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='eea26fea'>
<parameter type-id='493d48a7'/>
<parameter type-id='c894953d'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='a22a5024'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='3c28f685'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='ec75fab9'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='30f4002f'/>
<parameter type-id='aa179a93'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='e0b0f54f'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='60150f9d'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='dfd565da'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='3c28f685'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4bb3fd82'>
<parameter type-id='493d48a7'/>
<parameter type-id='7408d286'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='735e660c'>
<parameter type-id='493d48a7'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='8ed36e3b'>
<parameter type-id='493d48a7'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='31a09961'>
<parameter type-id='493d48a7'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='84194438'>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a6370261'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='08072315'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='2215d89e'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4e730a50'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f58b3359'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='cd41124d'>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='c894953d'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='07e3ea6e'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1a204946'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='730fc6db'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='e9540c1b'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='42620273'>
<parameter type-id='493d48a7'/>
<parameter type-id='cb785ebf'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c0930a7f'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1a204946'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='1687f8c3'>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='70ccc850'>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='85508201'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='396798f4'>
<parameter type-id='d344c91e'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='bb2590b1'>
<parameter type-id='d344c91e'/>
<parameter type-id='d344c91e'/>
<parameter type-id='161c31db'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4a72cb27'>
<parameter type-id='d344c91e'/>
<parameter type-id='1dc78f18'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='42a3115f'>
<parameter type-id='d344c91e'/>
<parameter type-id='54bcadf8'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c7ef4c7d'>
<parameter type-id='3a419da9'/>
<parameter type-id='3a341462'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='51886ac9'>
<parameter type-id='d4397e90'/>
<parameter type-id='80f4b756'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='f7b8ed89'>
<parameter type-id='eca66645'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='75d8d4e9'>
<parameter type-id='57d64ab3'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c416b8b9'>
<parameter type-id='57d64ab3'/>
<parameter type-id='c894953d'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='1fbd9c8b'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d8e6b335'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='cde2ac57'>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<parameter type-id='9da381c4'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='71c20317'>
<parameter type-id='57d64ab3'/>
<parameter type-id='6e57cd83'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='465e7073'>
<parameter type-id='57d64ab3'/>
<parameter type-id='2fe64bd1'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='603a4946'>
<parameter type-id='57d64ab3'/>
<parameter type-id='e2d70b34'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='47927ae3'>
<parameter type-id='57d64ab3'/>
<parameter type-id='503a43f5'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='eb353c2b'>
<parameter type-id='57d64ab3'/>
<parameter type-id='9c313c2d'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='f6026925'>
<parameter type-id='57d64ab3'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3ef2551f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='00d614be'>
<parameter type-id='9bc87150'/>
<parameter type-id='1387aed9'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='0e04c1a8'>
<parameter type-id='5a5e541a'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='ab247575'>
<parameter type-id='5a5e541a'/>
<parameter type-id='9da381c4'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='208d00de'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='85508201'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='493d48a7'/>
<parameter type-id='13954bf0'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4ee8f4fc'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='493d48a7'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='b1c025be'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='12640e1c'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='13954bf0'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='82d0d8fb'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='493d48a7'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='7aa0df1e'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='3e822077'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='85508201'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='fa608bf6'>
<parameter type-id='4aa95d70'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='2e4e328e'>
<parameter type-id='4aa95d70'/>
<parameter type-id='d8e6b335'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='d003ef23'>
<parameter type-id='4aa95d70'/>
<parameter type-id='7408d286'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='9cbce792'>
<parameter type-id='4aa95d70'/>
<parameter type-id='4aa95d70'/>
<parameter type-id='7408d286'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='92121900'>
<parameter type-id='32002edc'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4c2a794c'>
<parameter type-id='32002edc'/>
<parameter type-id='d8e6b335'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='4024c1dc'>
<parameter type-id='7292109c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='78c01427'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='0e1db350'>
<parameter type-id='b59d7dce'/>
<parameter type-id='1a204946'/>
<parameter type-id='a275c846'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='cec3f3e1'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='8a0fbd08'>
<parameter type-id='b59d7dce'/>
<parameter type-id='1a204946'/>
<parameter type-id='6b83e77f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='8ddfc597'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='67b6c624'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='80f4b756'/>
<parameter type-id='2a353c4d'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='30287844'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='4dbd983b'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='32f5c1a2'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='3955662d'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='9a762bc3'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='161c31db'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='7b4d0dc6'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='c709aba8'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='f49d5c48'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='71d9360b'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='f49d5c48'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='7dd97801'>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d4397e90'/>
</function-type>
<function-type size-in-bits='64' id='b9e456f5'>
<parameter type-id='15bf7ae0'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='c87568bc'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='15bf7ae0'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='c7082367'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='493d48a7'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='7c426a72'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='d344c91e'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='8c60dfdb'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='57d64ab3'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='17c69b04'>
<parameter type-id='493d48a7'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='41bef299'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='f04913ad'>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='5b5db61e'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='505bed1a'/>
<parameter type-id='85508201'/>
<return type-id='f5411b93'/>
</function-type>
<function-type size-in-bits='64' id='b129606a'>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='b5790f1b'>
<parameter type-id='80f4b756'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='510a26ad'>
<parameter type-id='15bf7ae0'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='503b37e9'>
<parameter type-id='c0d5eba0'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='1b3125cc'>
<parameter type-id='493d48a7'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='f25f041c'>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='8d84d518'>
<parameter type-id='b59d7dce'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='b3142eaa'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='57d64ab3'/>
</function-type>
<function-type size-in-bits='64' id='8d15ce23'>
<parameter type-id='80f4b756'/>
<return type-id='424d33b3'/>
</function-type>
<function-type size-in-bits='64' id='543cd0b7'>
<return type-id='9bc87150'/>
</function-type>
<function-type size-in-bits='64' id='18c075b9'>
<parameter type-id='9c313c2d'/>
<return type-id='9bc87150'/>
</function-type>
<function-type size-in-bits='64' id='40675b03'>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='5bc83444'/>
<return type-id='eead2d2e'/>
</function-type>
<function-type size-in-bits='64' id='567d4edc'>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='5bc83444'/>
<return type-id='eead2d2e'/>
</function-type>
<function-type size-in-bits='64' id='2fe3139e'>
<parameter type-id='80f4b756'/>
<parameter type-id='2689949b'/>
<parameter type-id='80f4b756'/>
<parameter type-id='5bc83444'/>
<return type-id='eead2d2e'/>
</function-type>
<function-type size-in-bits='64' id='a36869ec'>
<parameter type-id='493d48a7'/>
<parameter type-id='8341380e'/>
<return type-id='43b2bdf2'/>
</function-type>
<function-type size-in-bits='64' id='e55555b7'>
<parameter type-id='57d64ab3'/>
<return type-id='5a5e541a'/>
</function-type>
<function-type size-in-bits='64' id='aa104dff'>
<parameter type-id='c0d5eba0'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='a65dd9f4'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='85508201'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='684a82bc'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='85508201'/>
<parameter type-id='b57b41b9'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='8cd4701b'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa71d31'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='1020d2f1'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='57d64ab3'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='92e637ff'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='ddf2c784'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='0663d7a5'/>
</function-type>
<function-type size-in-bits='64' id='bd1b21b2'>
<parameter type-id='feb94d47'/>
<parameter type-id='3fac6486'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='f1f9027f'>
<parameter type-id='3f862c5c'/>
<parameter type-id='3fac6486'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='7df5f2e1'>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d6ebecb6'>
<parameter type-id='a20437ca'/>
<parameter type-id='0ba9ffb2'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d272e4e0'>
<parameter type-id='15bf7ae0'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='8b9f2fa2'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='12d0baed'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='12d0baee'>
<parameter type-id='15bf7ae0'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2e2b19ff'>
<parameter type-id='885704d6'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='941c23f5'>
<parameter type-id='885704d6'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='494add0a'>
<parameter type-id='605cd867'/>
<parameter type-id='85508201'/>
<parameter type-id='c894953d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='67a65603'>
<parameter type-id='08595bad'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='a97ee81a'>
<parameter type-id='c0d5eba0'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='3a4d4b48'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='72cf6688'>
<parameter type-id='c0d5eba0'/>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa71d31'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d9876263'>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='9edd689f'>
<parameter type-id='493d48a7'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='6d48c3b0'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c371fca4'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='f325250d'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='7ccd5e36'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='ddf65bee'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='dc991c7f'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='4e9e66dd'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='10add16d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='ec4c2a67'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<parameter type-id='f13e5913'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='f7ba64d4'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='a6370261'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='23d8fdf4'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d232deff'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='bc3afae4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='42370e38'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='b57b41b9'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='ba25117b'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='fce17ae8'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='dd61f85e'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='11de918b'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d7216cc7'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='529af06e'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='bc3afae4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2589200d'>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='13954bf0'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c6d85217'>
<parameter type-id='493d48a7'/>
<parameter type-id='7ec9e279'/>
<parameter type-id='b582e8f4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='7662330c'>
<parameter type-id='493d48a7'/>
<parameter type-id='7ec9e279'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='9222f651'>
<parameter type-id='493d48a7'/>
<parameter type-id='7ec9e279'/>
<parameter type-id='9da381c4'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='10b9db94'>
<parameter type-id='493d48a7'/>
<parameter type-id='80f4b756'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='fea9c5a0'>
<parameter type-id='493d48a7'/>
<parameter type-id='a6370261'/>
<parameter type-id='85508201'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='cde3b514'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='56d3fc55'>
<parameter type-id='493d48a7'/>
<parameter type-id='bb1d3fa3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='4781cbb2'>
<parameter type-id='493d48a7'/>
<parameter type-id='f05b5aae'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='80af8465'>
<parameter type-id='493d48a7'/>
<parameter type-id='d87b7b7b'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='db187706'>
<parameter type-id='493d48a7'/>
<parameter type-id='a3b077b0'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c1794e9f'>
<parameter type-id='493d48a7'/>
<parameter type-id='60150f9d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='bb6d2b70'>
<parameter type-id='493d48a7'/>
<parameter type-id='378fde70'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='929c2961'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='8ed0cad1'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='60c80f3b'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='85508201'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='347655d5'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa71d31'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2f2bc66f'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='aa179a93'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='a8daf895'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='ef8e2715'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='62480227'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='ee0a0372'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='b4572914'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='b6016b77'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='07bc24db'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='9f35a0fe'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='004c465c'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='058ba0b3'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='43f45829'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='60c93dc1'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c27e8b9b'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='553f0211'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='1520e9c6'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='5d23cdd8'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='45595da2'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='45595da3'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='4c93e999'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='cde3b514'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='553c9195'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<parameter type-id='dddaa748'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='15f4f291'>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='13954bf0'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='e9b77518'>
<parameter type-id='493d48a7'/>
<parameter type-id='d344c91e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d303e5df'>
<parameter type-id='493d48a7'/>
<parameter type-id='3572954d'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2c98a655'>
<parameter type-id='493d48a7'/>
<parameter type-id='2a0a1947'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='16898b6d'>
<parameter type-id='493d48a7'/>
<parameter type-id='57d64ab3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='615e90fa'>
<parameter type-id='493d48a7'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='32c774ec'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='32c774ed'>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='16eb5af0'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='b9e06fa9'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='93c1f0f4'>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='bcba10b6'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='140f66e9'>
<parameter type-id='493d48a7'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='10add16d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='5c36b39f'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='cb4c6613'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a6370261'/>
<parameter type-id='85508201'/>
<parameter type-id='fce17ae8'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='55f70a12'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a6370261'/>
<parameter type-id='204f53ce'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='01483ccd'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2ea6c9ad'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='e957f473'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='5851d978'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d84a25c5'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='e04cef5e'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b5fb5dd'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='da7dfac1'>
<parameter type-id='493d48a7'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='cde3b514'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='af3355f7'>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa32e2f'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='1434619e'>
<parameter type-id='a0eb0f08'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='af2b11c9'>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='45eb1c1b'>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='eaa32e2f'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='590cbd35'>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='6c6892c3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='174db0a8'>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='679d398d'>
<parameter type-id='57d64ab3'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='981e4661'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c8fec5b3'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='82e2d975'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='eaa32e2f'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='fcd961d7'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='6c6892c3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='fb13e78f'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='14107dc1'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='9da381c4'/>
<parameter type-id='c894953d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='8de267a6'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='9da381c4'/>
<parameter type-id='a0eb0f08'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='5535b59f'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='c5ca5091'>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='2cdf6f18'>
<parameter type-id='9bc87150'/>
<parameter type-id='493d48a7'/>
<parameter type-id='85508201'/>
<parameter type-id='f2b9072a'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='6ac373d7'>
<parameter type-id='9bc87150'/>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='0addf0a8'>
<parameter type-id='9bc87150'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='85508201'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='a636a94c'>
<parameter type-id='9bc87150'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='21c4759c'>
<parameter type-id='9bc87150'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='493d48a7'/>
<parameter type-id='493d48a7'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='5907d45a'>
<parameter type-id='9bc87150'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='f72af784'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='b427a372'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='8eca718a'>
<parameter type-id='9bc87150'/>
<parameter type-id='57d64ab3'/>
<parameter type-id='d344c91e'/>
<parameter type-id='85508201'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='ac0566f2'>
<parameter type-id='9da381c4'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='d563ae53'>
<parameter type-id='9c313c2d'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='71370bba'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='80f4b756'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='5ab6ad5d'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='4dbd983b'/>
<parameter type-id='57d64ab3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='86d01b62'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='95e97e5e'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='b49bd9fc'>
<parameter type-id='b59d7dce'/>
<parameter type-id='3390ea35'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='57d64ab3'/>
<return type-id='0ba9ffb2'/>
</function-type>
<function-type size-in-bits='64' id='32e6f175'>
<parameter type-id='57d64ab3'/>
<return type-id='4aa95d70'/>
</function-type>
<function-type size-in-bits='64' id='32771d23'>
<parameter type-id='493d48a7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='32002edc'/>
</function-type>
<function-type size-in-bits='64' id='c18a09fe'>
<parameter type-id='0ba9ffb2'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='32002edc'/>
</function-type>
<function-type size-in-bits='64' id='276427e1'>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='5113b296'>
<parameter type-id='80f4b756'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='e1e0fe4c'>
<parameter type-id='15bf7ae0'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='134c46e6'>
<parameter type-id='c0d5eba0'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='a97ab237'>
<parameter type-id='493d48a7'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='a97ab238'>
<parameter type-id='493d48a7'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='a0e5394b'>
<parameter type-id='493d48a7'/>
<parameter type-id='26a90f95'/>
<parameter type-id='b59d7dce'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='3b8692a0'>
<parameter type-id='493d48a7'/>
<parameter type-id='95e97e5e'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='63780d67'>
<parameter type-id='57d64ab3'/>
<parameter type-id='26a90f95'/>
<parameter type-id='b59d7dce'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='ae2eaa42'>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='225aa957'>
<parameter type-id='d344c91e'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='b1345d38'>
<parameter type-id='57d64ab3'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='32efe300'>
<parameter type-id='9c313c2d'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type size-in-bits='64' id='ee076206'>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c9756ce9'>
<parameter type-id='7b86602a'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='9f0eb6d2'>
<parameter type-id='c894953d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='783f55af'>
<parameter type-id='3a419da9'/>
<parameter type-id='80f4b756'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e438ddbc'>
<parameter type-id='f5411b93'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='4c8c2c48'>
<parameter type-id='424d33b3'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3cf6c351'>
<parameter type-id='9bc87150'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='7f25f647'>
<parameter type-id='eead2d2e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='5dce7537'>
<parameter type-id='43b2bdf2'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c7d020eb'>
<parameter type-id='5a5e541a'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3a5bfb76'>
<parameter type-id='0663d7a5'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b21a6a67'>
<parameter type-id='0ba9ffb2'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c0e510b9'>
<parameter type-id='4aa95d70'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='362e9d49'>
<parameter type-id='32002edc'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='7617e529'>
<parameter type-id='953b12f8'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c5c76c9c'>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='775d3982'>
<parameter type-id='a20437ca'/>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='77e37c1e'>
<parameter type-id='57d64ab3'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='2625d50d'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='cd5d79f4'>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
</abi-instr>
</abi-corpus>
