"""The C declarations and support functions that programs share. A program gets only those that it uses."""

import re
from functools import cached_property
from string import Template, ascii_lowercase

from bufir.codegen.conversions import conversion_body, is_cut_short
from bufir.codegen.headers import needed_by, section
from bufir.codegen.syntax import memory_type
from bufir.ir import FLOAT16, INT32, INT64, INTRINSICS, Cast, DType, Intrinsic, Module
from bufir.ir.walk import subexpressions
from bufir.target import Target

_PREAMBLE = """\
/* Compile with -std=c11 -ffp-contract=off -fno-builtin -fno-strict-aliasing
   -fno-tree-vectorize -fno-tree-slp-vectorize. */
#include <stdint.h>"""


class Support:
    """Collects what one program needs. Each method returns the name to call."""

    def __init__(self, module: Module, target: Target) -> None:
        self.module = module
        self.vector_math = target.vector_math
        self._inlines_all = target.level == 3
        self.parts = {"": _PREAMBLE.replace(". */", " -fwrapv. */") if INT32.wraps or INT64.wraps else _PREAMBLE}

    @cached_property
    def casts_to_floats(self) -> bool:
        """Whether an integer may become a float anywhere in the program."""
        parts = (each for function in self.module.functions for each in subexpressions(function.body))
        return any(isinstance(each, Cast) and each.dtype.is_float and not each.value.dtype.is_float for each in parts)

    def fixed(self, name: str) -> str:
        if name not in self.parts:
            for needed in needed_by(name):
                self.fixed(needed)
            self.parts[name] = section(name)
        return name

    def typed(self, operation: str, dtype: DType) -> str:
        ctype, bits = dtype.c_type, dtype.computed_in.bits
        name = f"ir_{operation}_{ctype.removesuffix('_t').strip('_').lower()}"
        if name not in self.parts:
            self.parts[name] = section(operation, NAME=name, T=ctype, U=f"uint{bits}_t", BITS=str(bits))
        return name

    def conversion(self, step: str, dtype: DType) -> str:
        """Of a packed type: `unpack` its bits, `pack` a value of the type that holds it, or `round` such a value."""
        name = f"ir_{step}_{dtype.scalar}"
        if name not in self.parts:
            if step == "round":
                body = f"  return {self.conversion('unpack', dtype)}({self.conversion('pack', dtype)}(x));"
            else:
                body = conversion_body(step, dtype)
            if dtype.scalar is FLOAT16:
                body = section(f"{step}_half_in_hardware") + "\n" + body
            result = memory_type(dtype) if step == "pack" else dtype.c_type
            self._define(name, result, "uint32_t x" if step == "unpack" else f"{dtype.c_type} x", body)
            if not self._inlines_all and step != "round" and dtype.is_float and not is_cut_short(dtype):
                # Inlining these at every operation can double the C compiler's time.
                attribute = "__attribute__((noinline, const))\n"
                attribute = f"#ifndef __F16C__\n{attribute}#endif\n" if dtype.scalar is FLOAT16 else attribute
                self.parts[name] = attribute + self.parts[name].replace(" inline ", " ", 1)
        return name

    def intrinsic(self, intrinsic: Intrinsic, text: str, operands: list[DType], result: DType) -> str:
        """A function whose body is `text`, the C in the record."""
        name = "_".join(["ir_T", intrinsic.name, *dict.fromkeys(each.name for each in (*operands, result))])
        if name not in self.parts:
            template, dtype = Template(text), (*operands, result)[0]
            words = {"T": dtype.c_type, "bits": str(dtype.bits), "mask": f"{(1 << dtype.bits) - 1:#x}u"}
            words |= {each: self.libm(each, dtype) for each in template.get_identifiers() if each not in words}
            params = {x: f"{each.c_type} {x}" for x, each in zip(ascii_lowercase, operands, strict=False)}
            unused = "".join([f"  (void){x};\n" for x in params if not re.search(rf"\b{x}\b", text)])
            body = f"{unused}  return {template.substitute(words)};"
            self._define(name, result.c_type, ", ".join(params.values()) or "void", body)
        return name

    def libm(self, function: str, dtype: DType) -> str:
        """That of an intrinsic. Declared here, since <math.h> takes longer to compile than most kernels."""
        intrinsic = INTRINSICS[function]
        name = intrinsic.libm + dtype.c_suffix
        if intrinsic.is_builtin:
            return f"__builtin_{name}"
        if name not in self.parts:
            operands = ", ".join([each.c_type for each in intrinsic.operand_types(dtype.scalar)])
            alias = intrinsic.libm_on_macos and f"#ifdef __APPLE__\n#define {name} {intrinsic.libm_on_macos}"
            alias = alias and f"{alias}{dtype.c_suffix}\n#endif\n"
            self.parts[name] = f"{alias}{dtype.c_type} {name}({operands}) __attribute__((const));"
        return name

    def _define(self, name: str, result: str, params: str, body: str) -> None:
        for helper in re.findall(r"\bir_(?:bits_of|float_of|pick|less)\b", body):
            self.fixed(helper)
        self.parts[name] = f"__attribute__((unused)) static inline {result} {name}({params}) {{\n{body}\n}}"
