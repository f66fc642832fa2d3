add_folder(core/topics/threads USES core/analysis core/diagnosis core/json core/model core/sass core/support)
