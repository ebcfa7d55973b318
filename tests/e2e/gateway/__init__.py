"""The gateway's tests. Being a package keeps these modules' names apart from those of the folder above."""
