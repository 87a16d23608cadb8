format: 1
number: 14
kind: store-only
returns: program
stands_for: StoreUndefRemover
