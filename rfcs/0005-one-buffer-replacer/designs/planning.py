"""What both designs leave to the built-in steps, and neither counts: legality, the new buffer, and new indices."""

from bufir import Extension, ir, seams


def remapped(plan, access):
    if access.buffer is not plan.new:
        return access
    dtype = plan.index_type if access.predicate is None else ir.INT64
    return access.relocated(plan.new, plan.index_map.apply(access.indices, dtype), access.predicate)


def extension(name, mutators):
    """Each mutator is made from the built-in step, the old buffer and the new."""

    def maker(step, mutator):
        def make(function, buffer, argument):
            plan = seams.SCHEDULE_STEPS.original(step)(function, buffer, argument)
            return mutator(plan, buffer, plan.buffers[buffer])

        return make

    made = Extension(name)
    for step, mutator in mutators.items():
        made.provide(seams.SCHEDULE_STEPS, step, maker(step, mutator))
    return made
