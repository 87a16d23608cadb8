format: 1
summary: An interface, with one function bound to both hooks.
module: arm_interface_bound
extends: interface
