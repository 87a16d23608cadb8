explicit:
  ignore-direction/visit_buffer_load-copied: An expression holds no store.
explicit+util:
  ignore-direction/visit_buffer_load-copied: An expression holds no store.
  ignore-direction/visit_buffer_load-shared: An expression holds no store.
explicit+blind:
  ignore-direction/visit_buffer_load-copied: An expression holds no store.
  ignore-direction/visit_buffer_load-shared: An expression holds no store.
interface+util:
  ignore-direction/visit_buffer_load-copied: An expression holds no store.
  ignore-direction/visit_buffer_load-shared: An expression holds no store.
