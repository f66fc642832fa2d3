add_folder(core/topics/launch USES core/analysis core/diagnosis core/json core/model core/support)
