add_folder(core/topics/shared USES core/diagnosis)
