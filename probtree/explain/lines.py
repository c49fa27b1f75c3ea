from probtree.notation.working import WorkingFormat as WorkingFormat
