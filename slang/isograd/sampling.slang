// Every file of the folder of this name.
