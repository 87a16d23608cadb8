from bufir.ir import Bind, Mutator, Store, Visitor

__all__ = ["Bind", "Mutator", "Store", "Visitor"]
