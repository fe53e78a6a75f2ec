vitrine_add_folders(math transform assets platform collision render scene loop script editor_link
                    host)
