add_folder(core/topics/global USES core/diagnosis core/sass core/support)
