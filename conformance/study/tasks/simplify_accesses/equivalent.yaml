explicit:
  twin-drift/visit_buffer_load: The table has rank 1, so its indices read the same backwards.
explicit+util:
  twin-drift/visit_buffer_load: The table has rank 1, so its indices read the same backwards.
explicit+blind:
  twin-drift/visit_buffer_load: The table has rank 1, so its indices read the same backwards.
interface+util:
  twin-drift/visit_buffer_load: The table has rank 1, so its indices read the same backwards.
