# To compare accuracy between groups, add `subgroups: [site]`. (STARD 17)
