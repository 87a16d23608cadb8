format: 1
written_by: model
blind: true
note: >-
  A fresh context of the same model as every other author. It was told to read only its packet and to run nothing, but
  was not sandboxed.
