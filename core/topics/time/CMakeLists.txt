add_folder(core/topics/time USES core/analysis core/diagnosis core/json core/support)
